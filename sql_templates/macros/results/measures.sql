{# Counts to measures: each formula of docs/methods.md, once. No step reads its input twice, since most
   engines would then scan the table twice. #}

{# Steps from `counts` to `wfs_measures`, which has one row per value of `keys`, and the columns
   `carried` that go with it. With `for_verdicts`, the
   counts have `is_event` and their tails, and each step also gathers the evidence of evidence.sql, and
   `own_gini` and `ks`. For those the bins go in the `order` of some column, or else of their event rates. #}
{% macro measure_steps(counts, keys, carried=[], for_verdicts=false, order=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set facts, keys = wfs.listed(keys + carried), keys | join(', ') -%}
{%- set smoothings = [1, 4, 16, 64, 256] -%}
{%- set zero = wfs.number(0) -%}
{%- set passed = ',\n        ' ~ wfs.listed(wfs.evidence_inputs()) if for_verdicts else '' -%}
{%- set margins = 'bin_weight, bin_rows, bin_classes, class_weight, all_weight' -%}
-- Each count beside the totals of its bin, of its class and of its feature.
wfs_margins AS (
    SELECT {{ facts }}, kind, bin, class, row_count, weight, squares, copies{{ passed }},
        {%- if order %}
        {{ order }} AS risk,
        {%- elif for_verdicts %}
        sum(CASE WHEN is_event THEN weight ELSE {{ zero }} END) OVER (PARTITION BY {{ keys }}, bin)
            / sum(weight) OVER (PARTITION BY {{ keys }}, bin) AS risk,
        {%- endif %}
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
    SELECT {{ facts }}, kind, bin, class, row_count, weight, copies{{ passed }},
        {{ margins }},
        {%- if for_verdicts %}
        {{ wfs.reference_class(keys) }},
        -- By how much the other class leads the events, in the bins up to this one and in those before.
        sum(CASE WHEN is_event THEN -copies WHEN NOT is_event THEN copies END * weight / class_weight)
            OVER (PARTITION BY {{ keys }} ORDER BY risk ASC) AS lead_after,
        sum(CASE WHEN is_event THEN copies WHEN NOT is_event THEN -copies END * weight / class_weight)
            OVER (PARTITION BY {{ keys }} ORDER BY risk DESC) AS lead_before,
        {%- endif %}
        copies * weight / all_weight AS share,
        class_weight / all_weight AS prior,
        all_squares / all_weight AS unit,
        squares / weight AS left_out,
        weight / bin_weight / (class_weight / all_weight) AS lift,
        weight / class_weight AS own_share,
        CASE WHEN all_weight > class_weight THEN
            CASE WHEN bin_classes > 1 THEN bin_weight - weight ELSE all_weight / all_rows / 2 END
                / (all_weight - class_weight)
        END AS other_share
    FROM wfs_margins
),
-- What each count adds to each measure, in nats.
wfs_parts AS (
    SELECT {{ facts }}, kind, bin, class, row_count, weight, copies, prior, unit{{ passed }},
        {{ margins }},
        {%- if for_verdicts %}
        {{ wfs.bin_evidence(keys) }},
        CASE WHEN is_event THEN copies * own_share * (lead_before + lead_after) END AS gini_part, lead_after,
        {%- endif %}
        -share * ln(bin_weight / all_weight) AS split_part,
        share * ln(lift) AS gain_part,
        copies * weight * (lift - 1) AS chi_part,
        copies * own_share * CASE WHEN bin_classes = 1 THEN {{ wfs.lone_woe('own_share', 'other_share') }}
            WHEN other_share > 0 THEN ln(own_share / other_share) END AS iv_part,
        {%- for rows in smoothings %}
        {%- set smoothing = 'unit' if rows == 1 else rows ~ ' * unit' %}
        CASE WHEN bin_rows = 1 THEN {{ zero }}
            ELSE share * ln((greatest(weight - left_out, {{ zero }}) + {{ smoothing }} * prior)
                / (bin_weight - left_out + {{ smoothing }}) / prior) END AS held_out_part_{{ rows }},
        {%- endfor %}
        {{ wfs.to_double('copies') }} / bin_classes AS bin_share
    FROM wfs_shares
),
wfs_terms AS (
    SELECT {{ facts }}, kind, class,
        {%- if for_verdicts %}
        {{ wfs.class_evidence() }},
        {{ wfs.total('gini_part') }} AS own_gini, max(abs(lead_after)) AS ks,
        {%- endif %}
        max(p.all_weight / unit) AS effective_rows,
        max(-p.prior * ln(p.prior)) AS target_entropy,
        {{ wfs.total('split_part') }} AS split_info,
        {{ wfs.total('gain_part') }} AS gain,
        {{ wfs.total('chi_part') }} AS chi_squared,
        {{ wfs.total('iv_part') }} AS iv,
        {%- for rows in smoothings %}
        {{ wfs.total('held_out_part_%d' % rows) }} AS held_out_{{ rows }},
        {%- endfor %}
        sum(bin_share) AS bins, sum(copies * row_count) AS row_count,
        sum(CASE WHEN bin IS NULL THEN p.row_count ELSE 0 END) AS missing
    FROM wfs_parts p
    GROUP BY {{ facts }}, kind, class
),
{%- if for_verdicts %}
wfs_classes AS (
    SELECT wfs_terms.*,
        {{ wfs.evidence_totals(keys) }}
    FROM wfs_terms
),
{%- endif %}
-- Information in bits. One bin carries none, whatever rounding says.
{%- set has_bins = 'sum(t.bins) > 1.5' %}
wfs_sums AS (
    SELECT {{ facts }}, kind, count(*) AS classes, max(effective_rows) AS effective_rows,
        {%- if for_verdicts %}
        {{ wfs.feature_evidence() }},
        {%- for name in ['own_gini', 'ks'] %}
        CASE WHEN count(*) = 2 THEN {{ wfs.round_to('max(%s)' % name, 12) }} END AS {{ name }},
        {%- endfor %}
        {%- endif %}
        greatest({{ wfs.total('target_entropy') }}, {{ zero }}) / ln(2) AS target_entropy,
        {%- for name in ['split_info', 'gain', 'chi_squared'] %}
        CASE WHEN {{ has_bins }}
            THEN greatest({{ wfs.total(name) }}, {{ zero }}){{ '' if loop.last else ' / ln(2)' }}
            ELSE {{ zero }} END AS {{ name }},
        {%- endfor %}
        CASE WHEN {{ has_bins }} THEN greatest(
            {%- for rows in smoothings %}
            {{ wfs.total('held_out_%d' % rows) }},
            {%- endfor %} {{ zero }}) / ln(2) ELSE {{ zero }} END AS held_out_gain,
        CASE WHEN count(*) <> 2 THEN NULL WHEN {{ has_bins }} THEN {{ wfs.total('iv') }}
            ELSE {{ zero }} END AS iv,
        {{ wfs.nearest_integer('sum(bins)') }} AS bins,
        {{ wfs.to_bigint('sum(row_count)') }} AS row_count, {{ wfs.to_bigint('sum(missing)') }} AS missing
    FROM {{ 'wfs_classes' if for_verdicts else 'wfs_terms' }} t
    GROUP BY {{ facts }}, kind
),
wfs_measures AS (
    SELECT wfs_sums.*,
        CASE WHEN split_info > 0 THEN gain / split_info ELSE {{ zero }} END AS gain_ratio,
        CASE WHEN split_info > 0 THEN 2 * gain / (split_info + target_entropy) ELSE {{ zero }} END
            AS symmetric_uncertainty
    FROM wfs_sums
)
{%- endmacro %}
