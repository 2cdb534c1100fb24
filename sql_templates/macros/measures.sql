{# Counts to measures: each formula of docs/methods.md, once. No step reads its input twice, since Spark and Hive
   would then scan the table twice. #}

{# Steps from `counts` to `wfs_measures`, which has one row per value of `keys`. Each count stands for `copies` bins. #}
{% macro measure_steps(counts, keys, event=none, copies='1') -%}
{%- set keys = keys | join(', ') -%}
{%- set smoothings = [1, 4, 16, 64, 256] -%}
{%- set total = warehouse_fs.total -%}
-- Each cell beside the totals of its bin.
wfs_in_bins AS (
    SELECT {{ keys }}, kind, class, row_count, weight, squares, lowest, highest, key_values, {{ copies }} AS copies,
        CASE WHEN bin IS NULL THEN 1 ELSE 0 END AS is_missing,
        sum(weight) OVER (PARTITION BY {{ keys }}, bin) AS bin_weight,
        sum(row_count) OVER (PARTITION BY {{ keys }}, bin) AS bin_rows,
        count(*) OVER (PARTITION BY {{ keys }}, bin) AS bin_classes
    FROM {{ counts }}
),
-- Cells with equal counts score alike, so a column of a billion IDs shrinks to a few rows here.
wfs_patterns AS (
    SELECT {{ keys }}, kind, class, row_count, weight, squares, is_missing, bin_weight, bin_rows, bin_classes,
        CAST(sum(copies) AS bigint) AS copies, min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values
    FROM wfs_in_bins
    GROUP BY {{ keys }}, kind, class, row_count, weight, squares, is_missing, bin_weight, bin_rows, bin_classes
),
-- ... and beside the totals of its class and its feature. With sampling weights, a row of evidence weighs one unit.
wfs_margins AS (
    SELECT {{ keys }}, kind, class, row_count, weight, is_missing, bin_weight, bin_rows, bin_classes, copies, lowest, highest, key_values,
        squares / weight AS left_out,
        sum(copies * weight) OVER (PARTITION BY {{ keys }}) AS all_weight,
        sum(copies * row_count) OVER (PARTITION BY {{ keys }}) AS all_rows,
        sum(copies * squares) OVER (PARTITION BY {{ keys }}) AS all_squares,
        sum(copies * weight) OVER (PARTITION BY {{ keys }}, class) AS class_weight
    FROM wfs_patterns
),
wfs_shares AS (
    SELECT *, copies * weight / all_weight AS share, class_weight / all_weight AS prior, all_squares / all_weight AS unit,
        weight / bin_weight / (class_weight / all_weight) AS lift,
        weight / class_weight AS own_share,
        CASE WHEN all_weight > class_weight THEN
            {{ warehouse_fs.or_half_a_row('bin_weight - weight', 'all_weight / all_rows') }} / (all_weight - class_weight)
        END AS other_share
    FROM wfs_margins
),
-- What each class adds to each measure, in nats.
wfs_terms AS (
    SELECT {{ keys }}, kind, class, max(class_weight) AS class_weight, max(all_weight / unit) AS effective_rows,
        max(-prior * ln(prior)) AS target_entropy,
        {{ total('-share * ln(bin_weight / all_weight)') }} AS split_info,
        {{ total('share * ln(lift)') }} AS gain,
        {{ total('copies * weight * (lift - 1)') }} AS chi_squared,
        {{ total('copies * (own_share - CASE WHEN bin_classes = 1 THEN other_share ELSE 0 END) * ln(own_share / other_share)') }} AS iv,
        {%- for a in smoothings %}
        {{ total('CASE WHEN bin_rows = 1 THEN 0 ELSE share * ln((greatest(weight - left_out, {1}) + {0} * unit * prior) / (bin_weight - left_out + {0} * unit) / prior) END'.format(a, warehouse_fs.number(0))) }} AS held_out_{{ a }},
        {%- endfor %}
        sum(CAST(copies AS double) / bin_classes) AS bins,
        sum(CASE WHEN bin_rows > 1 AND is_missing = 0 THEN CAST(copies AS double) / bin_classes ELSE 0 END) AS repeated_bins,
        sum(CASE WHEN bin_rows > 1 AND is_missing = 0 AND bin_classes = 1 THEN copies ELSE 0 END) AS pure_repeated_bins,
        {{ total('CASE WHEN bin_rows >= 30 AND bin_classes = 1 THEN copies * weight ELSE 0 END') }} AS pure_weight,
        sum(copies * row_count) AS row_count, sum(copies * row_count * is_missing) AS missing,
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values
    FROM wfs_shares
    GROUP BY {{ keys }}, kind, class
),
{{ warehouse_fs.event_steps('wfs_events', 'wfs_terms', 'class_weight', event) }},
wfs_sums AS (
    SELECT {{ keys }}, kind, count(*) AS classes, max(effective_rows) AS effective_rows,
        {%- for name in ['target_entropy', 'split_info', 'gain'] %}
        greatest({{ total(name) }}, {{ warehouse_fs.number(0) }}) / ln(2) AS {{ name }},
        {%- endfor %}
        greatest({% for a in smoothings %}{{ total('held_out_' ~ a) }}, {% endfor %}{{ warehouse_fs.number(0) }}) / ln(2) AS held_out_gain,
        greatest({{ total('chi_squared') }}, {{ warehouse_fs.number(0) }}) AS chi_squared,
        {{ total('iv') }} AS iv,
        {{ warehouse_fs.nearest_integer('sum(bins)') }} AS bins,
        round(sum(repeated_bins)) AS repeated_bins, CAST(sum(pure_repeated_bins) AS double) AS pure_repeated_bins,
        CAST(sum(row_count) AS bigint) AS row_count, CAST(sum(missing) AS bigint) AS missing, max(key_values) AS key_values,
        max(CASE WHEN is_event THEN pure_weight / class_weight ELSE 0 END) AS pure_event_share,
        min(row_count - missing) >= 30 AND max(lowest) > min(highest) AS ranges_apart,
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
        CASE WHEN bins > 1 AND split_info > 0 THEN 2 * gain / (split_info + target_entropy) ELSE 0 END AS symmetric_uncertainty,
        CASE WHEN classes <> 2 THEN NULL WHEN bins > 1 THEN iv ELSE 0 END AS iv,
        repeated_bins, pure_repeated_bins, key_values, pure_event_share, ranges_apart, has_range
    FROM wfs_sums
)
{%- endmacro %}

{# For WoE and IV, an empty cell counts as half a row. #}
{% macro or_half_a_row(weight, mean_weight) %}
    {{ return('CASE WHEN {0} > 0 THEN {0} ELSE {1} / 2 END'.format(weight, mean_weight)) }}
{% endmacro %}

{# Steps that add `is_event` to the rows of `relation`, which has a column `class`. It is NULL unless there are two classes.
   The event is the one named; else true, yes, or 1 beside 0 or -1; else the rarer class; else the later one. #}
{% macro event_steps(name, relation, weight, event=none) -%}
-- Of two classes, which is the event.
{{ name }}_labels AS (
    SELECT *, min(class) OVER () AS first_class, max(class) OVER () AS last_class,
        sum({{ weight }}) OVER (PARTITION BY class) / sum({{ weight }}) OVER () AS class_share
    FROM {{ relation }}
),
{{ name }} AS (
    SELECT *,
        CASE
            WHEN first_class = last_class OR max(CASE WHEN class <> first_class AND class <> last_class THEN 1 ELSE 0 END) OVER () = 1 THEN NULL
            {%- if event is not none %}
            {%- set label = warehouse_fs.text(event | lower if event is boolean else event) %}
            WHEN first_class = {{ label }} OR last_class = {{ label }} THEN class = {{ label }}
            ELSE {{ warehouse_fs.require('lower(first_class) = lower({0}) OR lower(last_class) = lower({0})'.format(label), 'The event is not one of the two classes of the target.') }}
                AND lower(class) = lower({{ label }})
            {%- else %}
            WHEN lower(last_class) IN ('true', 'yes') OR (last_class = '1' AND first_class IN ('0', '-1')) THEN class = last_class
            WHEN lower(first_class) IN ('true', 'yes') THEN class = first_class
            WHEN abs(class_share - 0.5) > 1e-12 THEN class_share < 0.5
            ELSE class = last_class
            {%- endif %}
        END AS is_event
    FROM {{ name }}_labels
)
{%- endmacro %}
