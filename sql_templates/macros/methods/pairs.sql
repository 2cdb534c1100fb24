{# Features in pairs, for mRMR, JMI and CMIM. The table is read once more and kept as small whole numbers,
   its `codes`. One pass over those counts every candidate beside a picked feature, and results/measures.sql
   does the rest. A column is one of the job's, with its `index` and its `bins`. #}

{# The job's rows with each of `columns`, and the class, as a code. #}
{% macro codes_query(job, columns) -%}
{%- set wfs, classes = warehouse_fs, job.survey.classes -%}
{%- set amounts = wfs.trailing(wfs.row_amounts(job)) -%}
SELECT
    {%- for column in columns %}
    {%- set cuts = none if column.bins.cuts is none else wfs.cuts_for_counting(column, column.bins.cuts) %}
    {{ wfs.bin_code(column.alias, cuts, column.bins.levels, column.bins.groups and column.bins) }}
        AS {{ column.alias }},
    {%- endfor %}
    {{ wfs.bin_code('class', none, classes) if classes else 'class' }} AS class{{ amounts }}
FROM (
    SELECT
        {%- for column in columns %}
        {{ wfs.saved_level(column.alias, column.type, column.bins.levels or [])
            if column.bins.cuts is none else wfs.double_of(column) }} AS {{ column.alias }},
        {%- endfor %}
        {{ wfs.class_label(job) if classes else 'class' }} AS class{{ amounts }}
    FROM ({{ wfs.source_rows(wfs.revised(job, columns=columns)) }}) AS scored
) AS plain
{%- endmacro %}

{# A value's bin as a whole number, and NULL as 0. Levels too many to list stand as a hash. `grouped` are
   the column's bins, if it has groups. #}
{% macro bin_code(value, cuts, levels, grouped=none) %}
    {%- set wfs = warehouse_fs -%}
    {%- set largest_tiny = 127 -%}
    {%- set type = wfs.type_name('tinyint' if (cuts or levels or []) | length < largest_tiny else 'int') -%}
    {%- if cuts is not none -%}
        {{ return('CAST(coalesce(%s, 0) AS %s)' % (wfs.bin_of(value, 'float', cuts), type)) }}
    {%- elif levels is none -%}
        {{ return('CASE WHEN %s IS NULL THEN 0 ELSE %s END' % (value, wfs.text_hash(value))) }}
    {%- endif -%}
    {%- set bins = wfs.level_bins(grouped) if grouped else levels | list + [none] -%}
    {%- set codes = wfs.each(([0] + bins | unique(case_sensitive=true) | list).index, bins) -%}
    {%- set code = wfs.lookup(value, levels, codes[:-1], codes[-1]) -%}
    {{ return('CAST(CASE WHEN %s IS NULL THEN 0 ELSE %s END AS %s)' % (value, code, type)) }}
{% endmacro %}

{# A SELECT of the rows of `codes` by feature, code and `picked` code, and by class if asked. #}
{% macro pair_counts(job, codes, columns, picked, by_class) %}
    {{ return(warehouse_fs.spelling('pair_counts')(job, codes, columns, picked, by_class)) }}
{% endmacro %}

{% macro default__pair_counts(job, codes, columns, picked, by_class) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set class = ['class'] if by_class else [] -%}
    SELECT {{ wfs.element(wfs.array(columns | map(attribute='index')), 'place') }} AS feature, cell AS code,
        {{ picked.alias }} AS picked, {{ wfs.leading(class) }}{{ wfs.sum_rows(job) }}
    FROM (
    {{ wfs.unpivoted(codes, columns | map(attribute='alias') | list,
        [picked.alias] + class + wfs.row_amounts(job) | list) }}
    ) AS cells
    GROUP BY place, cell, {{ wfs.leading(class) }}{{ picked.alias }}
{%- endmacro %}

{# For each feature X of `columns`, with S the picked one and Y the class: X's symmetric uncertainty with S,
   and as held-out `bits` either I(X, S; Y), if `by_class`, or else I(X; S). #}
{% macro pair_measures_query(job, codes, columns, picked, by_class) -%}
{%- set wfs = warehouse_fs -%}
{%- set code, picked_code = wfs.to_text('code'), wfs.to_text('picked') -%}
WITH wfs_pairs AS (
    {{ wfs.pair_counts(job, codes, columns, picked, by_class) }}
),
-- About S, the picked feature plays the class. About the class, each pair of bins is a bin.
wfs_questions AS (
    {{ wfs.unpivoted('wfs_pairs', ["'picked'"] + (["'class'"] if by_class else []),
        ['feature', 'code', 'picked'] + (['class'] if by_class else []) + wfs.summed_amounts(job)) }}
),
wfs_asked AS (
    SELECT feature, cell AS about, {{ wfs.summed_amounts(job) | join(', ') }},
        {%- if by_class %}
        CASE cell WHEN 'class' THEN concat({{ code }}, ':', {{ picked_code }}) ELSE {{ code }} END AS bin,
        CASE cell WHEN 'class' THEN {{ wfs.to_text('class') }} ELSE {{ picked_code }} END AS class
        {%- else %}
        {{ code }} AS bin, {{ picked_code }} AS class
        {%- endif %}
    FROM wfs_questions
),
wfs_pair_counts AS (
    SELECT feature, about, 'categorical' AS kind, bin, class, CAST(sum(row_count) AS bigint) AS row_count,
        {%- for amount in ['weight', 'squares'] %}
        {{ wfs.to_double('sum(%s)' % ('a.' ~ (amount if job.weight else 'row_count'))) }} AS {{ amount }},
        {%- endfor %}
        {{ wfs.to_double('NULL') }} AS lowest, {{ wfs.to_double('NULL') }} AS highest,
        {{ wfs.to_bigint('NULL') }} AS key_values, 1 AS copies
    FROM wfs_asked a
    GROUP BY feature, about, bin, class
),
{{ wfs.measure_steps('wfs_pair_counts', ['feature', 'about']) }}
SELECT feature, max(CASE WHEN about = 'picked' THEN symmetric_uncertainty END) AS symmetric_uncertainty,
    max(CASE WHEN about = '{{ 'class' if by_class else 'picked' }}' THEN held_out_gain END) AS bits
FROM wfs_measures
GROUP BY feature
{%- endmacro %}
