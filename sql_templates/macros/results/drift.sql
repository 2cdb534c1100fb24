{# The result of `drift`: how far each period's bins are from the first period's. #}

{# The job has one segment, the period, and `reference` set. `counts` is a relation that holds its counts already. #}
{% macro drift_query(job, counts=none) -%}
{%- set period = warehouse_fs.quote(job.segments[0].name) -%}
{%- set empty = warehouse_fs.number(0.0001) -%}
{%- set if_absent = warehouse_fs.psi_term(empty, 'expected') -%}
{{ warehouse_fs.opening_steps('drift', warehouse_fs.revised(job, named_levels=warehouse_fs.most_levels()), counts) }},
wfs_dated AS (
    SELECT *, CASE WHEN segment1 = min(segment1) OVER (PARTITION BY feature) THEN copies * weight ELSE 0 END AS first_weight
    FROM wfs_counts
    WHERE segment1 IS NOT NULL AND kind <> 'other'
),
wfs_referenced AS (
    SELECT *, sum(first_weight) OVER (PARTITION BY feature) AS first_total, sum(first_weight / copies) OVER (PARTITION BY feature, bin) AS first_in_bin,
        sum(CASE WHEN first_weight > 0 THEN copies * row_count ELSE 0 END) OVER (PARTITION BY feature) AS first_rows
    FROM wfs_dated
),
-- Levels under 1 % of the first period are pooled, or two random samples of one table would raise an alarm.
wfs_pooled AS (
    SELECT *, CASE WHEN bin IS NULL THEN 'missing' WHEN kind = 'categorical' AND first_in_bin * 100 < first_total THEN 'rare' ELSE concat('=', bin) END AS pool
    FROM wfs_referenced
),
wfs_shared AS (
    SELECT *,
        sum(first_weight) OVER (PARTITION BY feature, pool) / first_total AS expected,
        sum(copies * weight) OVER (PARTITION BY feature, pool, segment1) AS pool_weight,
        count(*) OVER (PARTITION BY feature, pool, segment1) AS pool_cells,
        sum(copies * weight) OVER (PARTITION BY feature, segment1) AS period_weight
    FROM wfs_pooled
),
-- A pool that a period lacks has no row in it. So start as if it lacked them all, and correct for those that it has.
wfs_compared AS (
    SELECT *,
        min(pool) OVER (PARTITION BY feature) <> max(pool) OVER (PARTITION BY feature) AS is_assessed,
        sum(CASE WHEN first_weight > 0 THEN {{ if_absent }} / pool_cells ELSE 0 END) OVER (PARTITION BY feature) AS all_absent,
        sum(CASE WHEN expected > 0 THEN {{ warehouse_fs.psi_term('pool_weight / period_weight', 'expected') }} - {{ if_absent }}
            ELSE {{ warehouse_fs.psi_term('pool_weight / period_weight', empty) }} END / pool_cells) OVER (PARTITION BY feature, segment1) AS correction,
        sum(copies * row_count) OVER (PARTITION BY feature, segment1) AS period_rows,
        sum(CASE WHEN first_weight > 0 AND expected * first_rows < 5 THEN {{ if_absent }} / pool_cells ELSE 0 END) OVER (PARTITION BY feature) AS flukes,
        round(sum({{ warehouse_fs.number(1) }} / pool_cells) OVER (PARTITION BY feature, segment1)) AS pools,
        count(class) OVER (PARTITION BY feature, segment1) AS labelled_cells
    FROM wfs_shared
),
-- PSI counts every row. Gain needs those with a target, which the latest periods may not have yet.
wfs_periods AS (
    SELECT feature, segment1, period_rows, CASE WHEN is_assessed THEN abs(round(all_absent + correction, 12)) END AS psi,
        -- Two samples of one table give a PSI of about chi-squared times this sum of inverses, and a bin of few rows may vanish.
        least(period_rows, first_rows) < {{ warehouse_fs.fewest_period_rows() }} OR all_absent + correction - flukes < (pools + 7 * sqrt(pools)) * (1 / period_rows + 1 / first_rows) AS may_be_chance,
        kind, bin, class, row_count, weight, squares, lowest, highest, key_values, copies
    FROM wfs_compared
    WHERE class IS NOT NULL OR labelled_cells = 0
),
{%- set keys = ['feature', 'segment1', 'period_rows', 'psi', 'may_be_chance'] %}
{%- if job.target %}
{{ warehouse_fs.measure_steps('wfs_periods', keys) }},
wfs_drift AS (
    SELECT {{ keys | join(', ') }}, CASE WHEN classes > 1 THEN gain END AS gain, CASE WHEN classes > 1 THEN held_out_gain END AS held_out_gain
    FROM wfs_measures
)
{%- else %}
wfs_drift AS (SELECT DISTINCT {{ keys | join(', ') }} FROM wfs_periods)
{%- endif %}
SELECT feature, segment1 AS {{ period }}, psi,
    CASE WHEN psi IS NULL THEN 'not assessed' WHEN psi < 0.1 THEN 'stable' WHEN may_be_chance THEN 'too few rows'
        WHEN psi <= 0.25 THEN 'moving' ELSE 'shifted' END AS verdict,
    {%- if job.target %}
    gain, held_out_gain, gain - first_value(gain) OVER (PARTITION BY feature ORDER BY segment1 ASC) AS gain_change,
    {%- endif %}
    CAST(period_rows AS bigint) AS {{ warehouse_fs.quote('rows') }}
FROM wfs_drift
{{ warehouse_fs.order_by(['feature', period]) }}
{%- endmacro %}

{% macro psi_term(actual, expected) %}
    {{ return('({0} - {1}) * ln({0} / {1})'.format(actual, expected)) }}
{% endmacro %}
