{# The result of `drift`: how far each period's bins are from the baseline's. #}

{# The job has one segment, the period. `counts` is a relation that holds its counts already. #}
{% macro drift_query(job, counts=none) -%}
{%- set wfs = warehouse_fs -%}
{%- set stable_psi, moving_psi, reversed_z = 0.1, 0.25, -3 -%}
{%- set columns = ['feature', 'segment1', 'period_rank', 'is_baseline', 'kind', 'bin', 'class',
                   'row_count', 'weight', 'squares', 'copies'] -%}
{%- set keys = ['feature', 'segment1', 'period_rank', 'is_baseline', 'period_rows',
    'baseline_rows', 'psi', 'may_be_chance'] -%}
{%- set baseline = 'CASE WHEN is_baseline THEN %s END) OVER (PARTITION BY feature)' -%}
{{ wfs.opening_steps('drift', wfs.revised(job, named_levels=wfs.most_levels()), counts) }},
{{ wfs.pool_steps('wfs_pooled', columns) }},
{%- if job.target %}
{{ wfs.baseline_gini_steps(job, 'wfs_ordered', 'wfs_pooled', columns + ['pool']) }},
{%- set columns, keys = columns + ['gini', 'gini_z'], keys + ['gini', 'gini_z', 'pools'] %}
{%- endif %}
{{ wfs.psi_steps('wfs_compared', 'wfs_ordered' if job.target else 'wfs_pooled', columns) }},
{%- if job.target %}
-- PSI counts every row. Gain needs those with a target, which the latest periods may not have yet.
wfs_labelled AS (
    SELECT {{ wfs.listed(keys) }}, kind, bin, class, copies,
        sum(row_count) AS row_count, sum(weight) AS weight, sum(squares) AS squares
    FROM wfs_compared
    WHERE class IS NOT NULL OR labelled_cells = 0
    GROUP BY {{ wfs.listed(keys) }}, kind, bin, class, copies
),
{{ wfs.measure_steps('wfs_labelled', keys[:2], keys[2:]) }},
wfs_drift AS (
    SELECT {{ wfs.listed(keys) }},
        CASE WHEN classes > 1 THEN gain END AS gain, CASE WHEN classes > 1
            THEN held_out_gain END AS held_out_gain,
        avg({{ baseline % 'CASE WHEN classes > 1 THEN m.gain END' }} AS baseline_gain,
        -- The baseline's own Gini is flattered by its pools, as chi-squared is.
        sum({{ baseline % 'gini_z * abs(gini_z)' }}
            > max({{ baseline % 'pools + 4 * sqrt(pools) + 2' }} AS had_effect
    FROM wfs_measures m
)
{%- else %}
wfs_drift AS (SELECT DISTINCT {{ wfs.listed(keys) }} FROM wfs_compared)
{%- endif %}
SELECT feature, segment1 AS {{ wfs.quote(job.segments[0].name) }}, psi,
    CASE WHEN psi IS NULL THEN 'not assessed'
        WHEN least(period_rows, baseline_rows) < {{ wfs.fewest_period_rows() }} THEN 'too few rows'
        {%- if job.target %}
        WHEN had_effect AND gini_z < {{ reversed_z }} THEN 'reversed'
        {%- endif %}
        WHEN psi < {{ stable_psi }} THEN 'stable'
        WHEN may_be_chance THEN 'too few rows'
        WHEN psi <= {{ moving_psi }} THEN 'moving' ELSE 'shifted' END AS verdict,
    {%- if job.target %}
    gain, held_out_gain, gain - baseline_gain AS gain_change,
    {%- endif %}
    CAST(period_rows AS bigint) AS {{ wfs.quote('rows') }}, {{ 'gini, ' if job.target else '' }}
    {{- wfs.cast_to('is_baseline', 'boolean') }} AS is_baseline,
    CAST(period_rank AS bigint) AS period_rank
FROM wfs_drift
{{ wfs.order_by(['feature', 'period_rank']) }}
{%- endmacro %}

{# Steps from `wfs_counts` to `name`, which adds the `pool` in which each count is compared.

   Small levels are pooled, or two samples of one table would raise an alarm; but not one that grew heavy.
   Levels that the baseline lacks are `new`. A fresh sample always brings some: about as many rows as are
   alone in their level in the baseline (Good and Turing), so those stand in for them there. #}
{% macro pool_steps(name, columns) -%}
{%- set wfs, signs = warehouse_fs, warehouse_fs.key_signs() -%}
{%- set kept = wfs.listed(columns) -%}
{%- set large_share, small_share, small_rows, heavy_rows = wfs.number(0.05), wfs.number(0.01), 30, 10 -%}
{%- set feature, bin = 'PARTITION BY feature', 'PARTITION BY feature, bin' -%}
{{ name }}_sizes AS (
    SELECT {{ kept }}, novelty, key_values, highest IS NULL AS is_level,
        sum(CASE WHEN is_baseline THEN row_count ELSE 0 END) OVER ({{ bin }}) AS rows_in_baseline,
        sum(CASE WHEN is_baseline THEN weight ELSE {{ wfs.number(0) }} END) OVER ({{ bin }})
            / sum(CASE WHEN is_baseline THEN copies * weight END) OVER ({{ feature }}) AS share_of_baseline,
        sum(row_count) OVER ({{ bin }}, segment1) AS rows_in_period,
        sum(weight) OVER ({{ bin }}, segment1) / sum(copies * weight)
            OVER ({{ feature }}, segment1) AS share_of_period
    FROM wfs_counts
    WHERE kind <> 'other'
),
{{ name }} AS (
    SELECT {{ kept }},
        CASE
            WHEN bin IS NULL THEN 'missing'
            WHEN novelty IS NOT NULL THEN novelty
            WHEN NOT is_level OR (share_of_baseline >= {{ large_share }} AND rows_in_baseline > 1)
                OR (share_of_baseline >= {{ small_share }} AND rows_in_baseline >= {{ small_rows }})
                OR count(CASE WHEN share_of_period >= {{ large_share }}
                    AND rows_in_period >= {{ heavy_rows }} THEN 1 END)
                    OVER ({{ bin }}) > 0 THEN concat('=', bin)
            WHEN key_values = {{ signs.named_as_personal }} THEN 'new'
            WHEN rows_in_baseline <= CASE WHEN is_baseline THEN 1 ELSE 0 END THEN 'new'
            ELSE 'rare'
        END AS pool
    FROM {{ name }}_sizes
)
{%- endmacro %}

{# Steps that add each period's `gini` and `gini_z`, with its pools ordered by their WoE in the baseline.
   Values beyond its range take that of their end bin, or a mere shift would pass for a reversal. #}
{% macro baseline_gini_steps(job, name, pooled, columns) -%}
{%- set wfs = warehouse_fs -%}
{%- set kept = wfs.listed(columns + ['is_event']) -%}
{%- set scored_as = "CASE WHEN pool IN ('below', 'above') THEN concat('=', bin) ELSE pool END" -%}
{%- set in_baseline = 'sum(CASE WHEN is_baseline AND %s THEN copies * %s ELSE 0 END)' -%}
{{ wfs.job_event_steps(job, name ~ '_events', pooled, columns, 'copies * weight',
    among='PARTITION BY feature') }},
{{ name }}_baseline AS (
    SELECT {{ kept }},
        {%- for side, test in {'events': 'is_event', 'others': 'NOT is_event'}.items() %}
        {{ in_baseline % (test, 'weight') }}
            OVER (PARTITION BY feature, {{ scored_as }}) AS {{ side }},
        {{ in_baseline % (test, 'weight') }} OVER (PARTITION BY feature) AS all_{{ side }},
        {%- endfor %}
        {{ in_baseline % ('class IS NOT NULL', 'row_count') }} OVER (PARTITION BY feature) AS all_rows
    FROM {{ name }}_events
),
{{ name }}_woe AS (
    SELECT {{ wfs.listed(columns) }},
        CASE WHEN all_events > 0 AND all_others > 0 THEN is_event END AS is_event,
        {{ wfs.round_to(wfs.woe('events', 'others', 'all_events', 'all_others',
            '(all_events + all_others) / all_rows'), 10) }} AS woe
    FROM {{ name }}_baseline
),
{{ wfs.gini_steps(name, name ~ '_woe', ['feature', 'segment1'], columns) }}
{%- endmacro %}

{# Steps that add each period's `psi`, and whether it `may_be_chance`. A pool that a period lacks has no row
   in it. So they start as if it lacked them all, and correct for those that it has. #}
{% macro psi_steps(name, pooled, columns) -%}
{%- set wfs = warehouse_fs -%}
{%- set kept = wfs.listed(columns) -%}
{%- set empty, fluke_rows, standard_errors = wfs.empty_share(), 5, 7 -%}
{%- set if_absent = wfs.psi_term(empty, 'expected') -%}
{%- set feature, period = 'OVER (PARTITION BY feature)', 'OVER (PARTITION BY feature, segment1)' -%}
{%- set pool, cell = 'OVER (PARTITION BY feature, pool)', 'OVER (PARTITION BY feature, pool, segment1)' -%}
{{ name }}_shares AS {{ wfs.fence() }}(
    SELECT {{ kept }}, pool,
        sum(CASE WHEN is_baseline THEN copies * weight ELSE {{ wfs.number(0) }} END) {{ pool }}
            / sum(CASE WHEN is_baseline THEN copies * weight END) {{ feature }} AS expected,
        sum(copies * weight) {{ cell }} / sum(copies * weight) {{ period }} AS actual,
        {{ wfs.to_double('count(*) ' ~ cell) }} AS pool_cells,
        {{ wfs.to_double('count(CASE WHEN is_baseline THEN 1 END) ' ~ pool) }} AS baseline_cells,
        sum(CASE WHEN is_baseline THEN copies * row_count END) {{ feature }} AS baseline_rows
    FROM {{ pooled }}
),
{{ name }}_sums AS (
    SELECT {{ kept }}, baseline_rows,
        (min(pool) {{ feature }} <> max(pool) {{ feature }} OR pool = 'rare')
            AND baseline_rows > 0 AS is_assessed,
        sum(CASE WHEN is_baseline THEN {{ if_absent }} / baseline_cells ELSE {{ wfs.number(0) }} END)
            {{ feature }} AS all_absent,
        sum(CASE WHEN expected > 0 THEN {{ wfs.psi_term('actual', 'expected') }}
                - {{ if_absent }}
            ELSE {{ wfs.psi_term('actual', empty) }} END / pool_cells) {{ period }} AS correction,
        sum(CASE WHEN is_baseline AND expected * baseline_rows < {{ fluke_rows }}
            THEN {{ if_absent }} / baseline_cells ELSE {{ wfs.number(0) }} END) {{ feature }} AS flukes,
        sum(copies * row_count) {{ period }} AS period_rows,
        round(sum({{ wfs.number(1) }} / pool_cells) {{ period }}) AS pools,
        count(class) {{ period }} AS labelled_cells
    FROM {{ name }}_shares
),
-- Two samples of one table give a PSI of about chi-squared times this sum of inverses,
-- and a small pool may vanish.
{{ name }} AS (
    SELECT {{ kept }}, period_rows, baseline_rows, pools, labelled_cells,
        CASE WHEN is_assessed THEN abs({{ wfs.round_to('all_absent + correction', 12) }}) END AS psi,
        all_absent + correction - flukes < (pools + {{ standard_errors }} * sqrt(pools))
            * ({{ wfs.number(1) }} / period_rows + {{ wfs.number(1) }} / baseline_rows) AS may_be_chance
    FROM {{ name }}_sums
)
{%- endmacro %}

{# What a bin without rows counts as. #}
{% macro empty_share() %}{{ return(warehouse_fs.number(0.0001)) }}{% endmacro %}

{% macro psi_term(actual, expected) -%}
    ({{ actual }} - {{ expected }}) * ln({{ actual }} / {{ expected }})
{%- endmacro %}
