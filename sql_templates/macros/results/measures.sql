{# Counts to measures: each formula of docs/methods.md, once. No step reads its input twice, since most
   engines would then scan the table twice. #}

{# Steps from `counts` to `wfs_measures`, which has one row per value of `keys`. #}
{% macro measure_steps(counts, keys, event=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set keys = keys | join(', ') -%}
{%- set smoothings = [1, 4, 16, 64, 256] -%}
{%- set zero = wfs.number(0) -%}
-- Each count beside the totals of its bin, of its class and of its feature.
wfs_margins AS (
    SELECT {{ keys }}, kind, class, row_count, weight, lowest, highest, key_values, copies,
        CASE WHEN bin IS NULL THEN 1 ELSE 0 END AS is_missing,
        squares / weight AS left_out,
        sum(weight) OVER (PARTITION BY {{ keys }}, bin) AS bin_weight,
        sum(row_count) OVER (PARTITION BY {{ keys }}, bin) AS bin_rows,
        count(*) OVER (PARTITION BY {{ keys }}, bin) AS bin_classes,
        sum(copies * weight) OVER (PARTITION BY {{ keys }}, class) AS class_weight,
        sum(copies * weight) OVER (PARTITION BY {{ keys }}) AS all_weight,
        sum(copies * row_count) OVER (PARTITION BY {{ keys }}) AS all_rows,
        sum(copies * squares) OVER (PARTITION BY {{ keys }}) AS all_squares
    FROM {{ counts }}
),
-- With sampling weights, a row of evidence weighs one unit.
wfs_shares AS (
    SELECT *, copies * weight / all_weight AS share,
        class_weight / all_weight AS prior,
        all_squares / all_weight AS unit,
        weight / bin_weight / (class_weight / all_weight) AS lift,
        weight / class_weight AS own_share,
        CASE WHEN all_weight > class_weight
            THEN {{ wfs.or_half_a_row('bin_weight - weight', 'all_weight / all_rows') }}
                / (all_weight - class_weight)
        END AS other_share,
        {{ wfs.to_double('copies') }} / bin_classes AS bin_share,
        bin_rows > 1 AND is_missing = 0 AS is_repeated
    FROM wfs_margins
),
-- What each count adds to each measure, in nats.
wfs_parts AS (
    SELECT *, -share * ln(bin_weight / all_weight) AS split_part,
        share * ln(lift) AS gain_part,
        copies * weight * (lift - 1) AS chi_part,
        copies * (own_share - CASE WHEN bin_classes = 1 THEN other_share ELSE 0 END)
            * ln(own_share / other_share) AS iv_part,
        {%- for rows in smoothings %}
        {%- set smoothing = 'unit' if rows == 1 else rows ~ ' * unit' %}
        CASE WHEN bin_rows = 1 THEN 0
            ELSE share * ln((greatest(weight - left_out, {{ zero }}) + {{ smoothing }} * prior)
                / (bin_weight - left_out + {{ smoothing }}) / prior) END AS held_out_part_{{ rows }},
        {%- endfor %}
        CASE WHEN bin_rows >= {{ wfs.fewest_pure_rows() }} AND bin_classes = 1 THEN copies * weight ELSE 0 END AS pure_part
    FROM wfs_shares
),
wfs_terms AS (
    SELECT {{ keys }}, kind, class, max(class_weight) AS class_weight,
        max(all_weight / unit) AS effective_rows,
        max(-prior * ln(prior)) AS target_entropy,
        {{ wfs.total('split_part') }} AS split_info,
        {{ wfs.total('gain_part') }} AS gain,
        {{ wfs.total('chi_part') }} AS chi_squared,
        {{ wfs.total('iv_part') }} AS iv,
        {%- for rows in smoothings %}
        {{ wfs.total('held_out_part_%d' % rows) }} AS held_out_{{ rows }},
        {%- endfor %}
        sum(pure_part) AS pure_weight,
        sum(bin_share) AS bins,
        sum(CASE WHEN is_repeated THEN bin_share ELSE 0 END) AS repeated_bins,
        sum(CASE WHEN is_repeated AND bin_classes = 1 THEN copies ELSE 0 END) AS pure_repeated_bins,
        sum(copies * row_count) AS row_count, sum(copies * row_count * is_missing) AS missing,
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values
    FROM wfs_parts
    GROUP BY {{ keys }}, kind, class
),
{{ wfs.event_steps('wfs_events', 'wfs_terms', 'class_weight', event) }},
wfs_sums AS (
    SELECT {{ keys }}, kind, count(*) AS classes, max(effective_rows) AS effective_rows,
        {%- for name in ['target_entropy', 'split_info', 'gain'] %}
        greatest({{ wfs.total(name) }}, {{ zero }}) / ln(2) AS {{ name }},
        {%- endfor %}
        greatest(
            {%- for rows in smoothings %}
            {{ wfs.total('held_out_%d' % rows) }},
            {%- endfor %} {{ zero }}) / ln(2) AS held_out_gain,
        greatest({{ wfs.total('chi_squared') }}, {{ zero }}) AS chi_squared,
        {{ wfs.total('iv') }} AS iv,
        {{ wfs.nearest_integer('sum(bins)') }} AS bins,
        round(sum(repeated_bins)) AS repeated_bins,
        {{ wfs.to_double('sum(pure_repeated_bins)') }} AS pure_repeated_bins,
        CAST(sum(row_count) AS bigint) AS row_count, CAST(sum(missing) AS bigint) AS missing,
        max(key_values) AS key_values,
        max(CASE WHEN is_event THEN pure_weight / class_weight ELSE 0 END) AS pure_event_share,
        min(row_count - missing) >= {{ wfs.fewest_pure_rows() }} AND max(lowest) > min(highest) AS ranges_apart,
        min(lowest) < max(highest) AS has_range
    FROM wfs_events
    GROUP BY {{ keys }}, kind
),
-- Information in bits. One bin carries none, whatever rounding says.
wfs_measures AS (
    SELECT {{ keys }}, kind, classes, effective_rows, target_entropy, bins, row_count, missing,
        {%- for name in ['held_out_gain', 'gain', 'split_info', 'chi_squared'] %}
        CASE WHEN bins > 1 THEN {{ name }} ELSE 0 END AS {{ name }},
        {%- endfor %}
        CASE WHEN bins > 1 AND split_info > 0 THEN gain / split_info ELSE 0 END AS gain_ratio,
        CASE WHEN bins > 1 AND split_info > 0 THEN 2 * gain / (split_info + target_entropy) ELSE 0 END
            AS symmetric_uncertainty,
        CASE WHEN classes <> 2 THEN NULL WHEN bins > 1 THEN iv ELSE 0 END AS iv,
        repeated_bins, pure_repeated_bins, key_values, pure_event_share, ranges_apart, has_range
    FROM wfs_sums
)
{%- endmacro %}

{# For WoE and IV, an empty cell counts as half a row. #}
{% macro or_half_a_row(weight, mean_weight) -%}
    CASE WHEN {{ weight }} > 0 THEN {{ weight }} ELSE {{ mean_weight }} / 2 END
{%- endmacro %}
