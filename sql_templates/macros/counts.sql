{# Any table to its counts: one row per feature, bin and class. Only this stage reads the table.

   Each engine has its own way to `wfs_cells` (feature, level, number, class, segments, amounts) and, unless the bins
   are frozen, to `wfs_cuts`. From there on, all engines share the steps. #}

{% macro cell_steps(job) -%}
{{ (warehouse_fs.duckdb_cell_steps if warehouse_fs.dialect() == 'duckdb' else warehouse_fs.cluster_cell_steps)(job) }}
{%- endmacro %}

{# Steps to `wfs_counts`. #}
{% macro count_steps(job) -%}
{%- set batches = [job] if 'buckets' in job.known else warehouse_fs.column_batches(job) -%}
{%- if batches | length == 1 -%}
{{ warehouse_fs.batch_count_steps(job) }}
{%- else -%}
wfs_counts AS (
    {%- for batch in batches %}
    {{ 'UNION ALL ' if not loop.first }}({{ warehouse_fs.counts_query(batch) }})
    {%- endfor %}
)
{%- endif -%}
{%- endmacro %}

{# The job as several, of some columns each. DuckDB plans a branch per column, at a cost that grows with the columns beside it. #}
{% macro column_batches(job, size=64) %}
    {%- set batches = [] -%}
    {%- for batch in job.columns | batch(warehouse_fs.spell(size, job.columns | length)) -%}
        {%- set columns = [] -%}
        {%- for column in batch %}{% do columns.append(dict(column, index=loop.index)) %}{% endfor -%}
        {%- do batches.append(dict(job, columns=columns)) -%}
    {%- endfor -%}
    {{ return(batches) }}
{% endmacro %}

{% macro batch_count_steps(job) -%}
{{ warehouse_fs.cell_steps(job) }},
{%- set segments = warehouse_fs.leading(job.segment_keys) %}
{%- set most = ((job.cuts.values() | map('length') | list or [0]) | max) + 1 if job.cuts is not none else 2 * job.bins - 1 %}
{%- set reads_text = job.columns | selectattr('type', 'eq', 'text') | list %}
-- How to bin each feature.
wfs_rules AS (
    {{ warehouse_fs.fitted_rules(job) if job.cuts is none else warehouse_fs.frozen_rules(job) }}
),
{%- if job.levels %}
-- The levels that were saved.
wfs_levels AS (
    {{ warehouse_fs.frozen_levels(job) }}
),
{%- endif %}
-- Each cell beside the rule for its feature. Text is read as a number where the rule says so.
wfs_ruled AS (
    SELECT {{ warehouse_fs.broadcast('r, s' if job.levels else 'r') }}c.feature, {{ segments }}{{ warehouse_fs.amounts(job) }}, c.class, c.lowest, r.cuts, r.is_numeric, r.key_values,
        {%- if job.bins_target and warehouse_fs.dialect() != 'duckdb' %}
        r.target_cuts, r.target_values,
        {%- endif %}
        CASE WHEN r.is_numeric THEN {{ 'coalesce(c.number, ' ~ warehouse_fs.as_number('c.level', 'text') ~ ')' if reads_text else 'c.number' }} END AS number,
        {%- set level = 'coalesce(c.level, ' ~ warehouse_fs.as_level('c.number', 'float') ~ ')' if job.long and not reads_text else 'c.level' %}
        CASE
            {%- if job.levels %}
            WHEN r.has_levels AND {{ level }} IS NOT NULL AND s.level IS NULL THEN '(other)'
            {%- endif %}
            WHEN r.keeps_words AND r.is_numeric AND {{ warehouse_fs.is_blank_text('c.level') }} THEN NULL
            WHEN r.keeps_words THEN {{ level }}
        END AS level
    FROM wfs_cells c
    JOIN wfs_rules r ON c.feature = r.feature
    {%- if job.levels %}
    LEFT JOIN wfs_levels s ON c.feature = s.feature AND {{ level }} = s.level
    {%- endif %}
),
-- A level has place 0, and a missing value -1. Spark groups much faster by keys that are never NULL.
wfs_placed AS (
    SELECT feature, {{ segments }}{{ warehouse_fs.amounts(job) }}, cuts, is_numeric, key_values, number, coalesce(lowest, number) AS lowest,
        CASE WHEN number IS NULL AND level IS NOT NULL THEN level ELSE '' END AS level,
        CASE WHEN number IS NOT NULL THEN {{ warehouse_fs.bin_position('number', 'cuts', most) }} WHEN level IS NOT NULL THEN 0 ELSE -1 END AS place,
        {{ warehouse_fs.binned_class(job) if job.bins_target and warehouse_fs.dialect() != 'duckdb' else 'class' }} AS class
    FROM wfs_ruled
),
{%- set has_levels = job.long or job.columns | rejectattr('is_number') | list %}
wfs_totals AS (
    SELECT feature, {{ 'level' if has_levels else "'' AS level" }}, place, class, {{ segments }}{{ warehouse_fs.sum_amounts(job, raw=warehouse_fs.dialect() != 'duckdb' and not job.long) }},
        min(lowest) AS lowest, max(number) AS highest, max(key_values) AS key_values,
        max(CASE WHEN is_numeric THEN 1 ELSE 0 END) AS is_numeric,
        max(CASE WHEN place > 1 THEN {{ warehouse_fs.element('cuts', 'place - 1') }} END) AS lower_cut,
        max(CASE WHEN place > 0 THEN {{ warehouse_fs.element('cuts', 'place') }} END) AS upper_cut
    FROM wfs_placed
    GROUP BY feature, {{ 'level, ' if has_levels }}place, {{ segments }}class
    {%- if warehouse_fs.dialect() == 'duckdb' and job.cuts is none %}
    UNION ALL BY NAME
    SELECT feature, level, -(level IS NULL)::int AS place, class, {{ segments }}{{ warehouse_fs.amounts(job) }}{{ ', copies' if warehouse_fs.is_condensed(job) }}
    FROM wfs_buckets SEMI JOIN wfs_worded USING (feature)
    {%- endif %}
),
-- One row per feature, bin and class. Numeric bins are numbered from 1 and hold (lower, upper].
wfs_counts AS (
    SELECT
        {%- if job.long %}
        feature,
        CASE WHEN is_numeric = 1 THEN '{{ job.columns[0].kind if job.columns[0].is_number else 'numeric' }}' ELSE 'categorical' END AS kind,
        {%- else %}
        {{ warehouse_fs.feature_name(job) }} AS feature,
        CASE
            {%- for kind in ['temporal', 'other'] %}
            {%- set indexes = job.columns | selectattr('kind', 'eq', kind) | map(attribute='index') | join(', ') %}
            {%- if indexes %} WHEN feature IN ({{ indexes }}) THEN '{{ kind }}'{% endif %}
            {%- endfor %} WHEN is_numeric = 1 THEN 'numeric' ELSE 'categorical' END AS kind,
        {%- endif %}
        CASE WHEN place > 0 THEN CAST(place AS string) WHEN place = 0 THEN level END AS bin,
        lower_cut, CASE WHEN upper_cut < {{ warehouse_fs.number('inf') }} THEN upper_cut END AS upper_cut,
        {{ warehouse_fs.class_label(job) }} AS class, {{ segments }}
        CAST(row_count AS bigint) AS row_count,
        CAST({{ 'weight' if job.weight else 'row_count' }} AS double) AS weight,
        CAST({{ 'squares' if job.weight else 'row_count' }} AS double) AS squares,
        lowest, highest, CAST(key_values AS bigint) AS key_values
        {%- if job.anonymous %}, {{ 'coalesce(copies, 1)' if warehouse_fs.is_condensed(job) else '1' }} AS copies{% endif %}
    FROM wfs_totals
)
{%- endmacro %}

{% macro counts_query(job) -%}
WITH
{{ warehouse_fs.count_steps(job) }}
SELECT * FROM wfs_counts
{%- endmacro %}

{% macro feature_name(job) %}
    {{ return('feature' if job.long else warehouse_fs.element(warehouse_fs.text_array(job.columns | map(attribute='name')), 'feature')) }}
{% endmacro %}

{# A numeric target keeps its values as classes if it has up to 20, and is binned otherwise. #}
{% macro binned_class(job) -%}
    CASE WHEN target_values <= {{ warehouse_fs.most_numeric_classes() }} THEN class
        ELSE {{ warehouse_fs.bin_position('CAST(class AS double)', 'target_cuts', 2 * job.bins - 1) }} END
{%- endmacro %}

{% macro most_classes() %}{{ return(1000) }}{% endmacro %}

{% macro most_numeric_classes() %}{{ return(20) }}{% endmacro %}

{# Up to this many rows, cut points are exact. #}
{% macro exact_rows() %}{{ return(50000) }}{% endmacro %}

{# The values that `cut_steps` takes, from distinct cells with the columns feature, level, number, row_count and share. #}
{% macro values_of_cells(cells) -%}
    SELECT feature, number, CAST(sum(row_count) AS double) AS row_count, CAST(count(*) AS double) AS spellings, sum(is_word) AS words, min(share) AS share
    FROM (
        SELECT feature, row_count, share,
            coalesce(number, {{ warehouse_fs.as_number('level', 'text') }}) AS number,
            CASE WHEN level IS NULL THEN 0 WHEN {{ warehouse_fs.is_word('level') }} THEN 1 ELSE 0 END AS is_word
        FROM {{ cells }}
    ) AS parsed
    GROUP BY feature, number
{%- endmacro %}

{# Each distinct number's weight in each class, for a rule that cuts by the target. Only for small tables. #}
{% macro value_counts_query(job) -%}
WITH
{{ warehouse_fs.cell_steps(job) }}
SELECT {{ warehouse_fs.feature_name(job) }} AS feature, number, CAST(class AS string) AS class,
    CAST(sum({{ 'weight' if job.weight else 'row_count' }}) AS double) AS weight, CAST(sum({{ 'squares' if job.weight else 'row_count' }}) AS double) AS squares
FROM (SELECT feature, coalesce(number, {{ warehouse_fs.as_number('level', 'text') }}) AS number, class, {{ warehouse_fs.amounts(job) }} FROM wfs_cells) AS parsed
WHERE number IS NOT NULL
GROUP BY feature, number, class
{%- endmacro %}
