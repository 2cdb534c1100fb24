{# Features in pairs, for mRMR, JMI and CMIM. The table is read once more and kept as small whole numbers, its `codes`.
   One pass over those counts every candidate beside a picked feature. measures.sql does the rest. #}

{# The part of `counts` that is about these features, as it would follow FROM. #}
{% macro counts_of(counts, names) -%}
(SELECT * FROM {{ counts }} WHERE array_contains({{ warehouse_fs.text_array(names) }}, feature)) AS named
{%- endmacro %}

{# The job's rows with each of `columns`, and the class, as a code. A column is one of the job's, with its `cuts`
   or `levels`. A target that needs bins brings its cuts in `job.target`. #}
{% macro codes_query(job, columns) -%}
{%- set classes = job.known.get('classes') -%}
SELECT
    {%- for column in columns %}
    {{ warehouse_fs.bin_code(column.alias, column.cuts, column.levels) }} AS {{ column.alias }},
    {%- endfor %}
    {{ warehouse_fs.bin_code('class', none, classes) if classes else 'class' }} AS class, {{ warehouse_fs.amounts(job) }}
FROM (
    SELECT
        {%- for column in columns %}
        {{ (warehouse_fs.as_level if column.cuts is none else warehouse_fs.as_double)(column.alias, column.type) }} AS {{ column.alias }},
        {%- endfor %}
        {{ warehouse_fs.class_label(job) if classes else 'class' }} AS class, {{ warehouse_fs.amounts(job) }}
    FROM ({{ warehouse_fs.source_rows(dict(job, columns=columns)) }}) AS scored
) AS plain
{%- endmacro %}

{# A value's bin as a whole number, and NULL as 0. Levels too many to list stand as a hash of 60 bits or more. #}
{% macro bin_code(value, cuts, levels) %}
    {%- set type = 'bigint' if cuts is none and levels is none else 'tinyint' if (cuts or levels or []) | length < 127 else 'int' -%}
    {%- if cuts is not none -%}
        {{ return('CAST(coalesce(%s, 0) AS %s)' % (warehouse_fs.frozen_bin(value, 'float', cuts), type)) }}
    {%- elif levels is not none -%}
        {%- set code = warehouse_fs.lookup(value, levels, range(2, levels | length + 2) | list, '1') -%}
    {%- else -%}
        {%- set code = warehouse_fs.spell('hash({0}) >> 1', 'xxhash64({0})', 'conv(substr(md5({0}), 1, 15), 16, 10)').format(value) -%}
    {%- endif -%}
    {{ return('CASE WHEN ' ~ value ~ ' IS NULL THEN CAST(0 AS ' ~ type ~ ') ELSE CAST(' ~ code ~ ' AS ' ~ type ~ ') END') }}
{% endmacro %}

{# The rows of `codes` by each column's code and the picked column's, and by class if asked. #}
{% macro pair_counts_query(job, codes, columns, picked, by_class) -%}
{%- set class = 'class, ' if by_class else '' -%}
{%- if warehouse_fs.dialect() == 'duckdb' -%}
SELECT feature, CAST(code AS bigint) AS code, picked, {{ class }}{{ warehouse_fs.sum_amounts(job) }}
FROM (
    SELECT unnest(features) AS feature, unnest(codes) AS code, * EXCLUDE (features, codes)
    FROM (
        {%- for group in columns | batch(warehouse_fs.columns_per_grouping(job, columns + [picked], by_class)) %}
        {%- set aliases = group | map(attribute='alias') | join(', ') %}
        {{ 'UNION ALL ' if not loop.first }}SELECT {{ group | map(attribute='index') | list }} AS features, [{{ aliases }}] AS codes,
            {{ picked.alias }} AS picked, {{ class }}{{ warehouse_fs.sum_amounts(job, raw=true) }}
        FROM {{ codes }} GROUP BY {{ aliases }}, {{ class }}picked
        {%- endfor %}
    )
)
GROUP BY ALL
{%- else -%}
SELECT {{ warehouse_fs.element(warehouse_fs.array(columns | map(attribute='index')), 'place + 1') }} AS feature, code,
    {{ picked.alias }} AS picked, {{ class }}{{ warehouse_fs.sum_amounts(job, raw=true) }}
FROM {{ codes }} LATERAL VIEW posexplode({{ warehouse_fs.array(columns | map(attribute='alias')) }}) cells AS place, code
GROUP BY place, code, {{ class }}{{ picked.alias }}
{%- endif -%}
{%- endmacro %}

{# On a small table, planning a GROUP BY costs more than running it, so one serves all. On a large one, DuckDB counts
   in a plain array while the keys fit in 12 bits, so two columns of few codes can share the work. #}
{% macro columns_per_grouping(job, columns, by_class) %}
    {%- if job.known.rows < 5000 %}{{ return(columns | length) }}{% endif -%}
    {%- for column in columns if by_class or (column.cuts or column.levels or range(99)) | length > 12 %}{{ return(1) }}{% endfor -%}
    {{ return(2) }}
{% endmacro %}

{# For each feature X of `pairs`, with S the picked one and Y the class: X's symmetric uncertainty with S, and as held-out
   `bits` either I(X, S; Y), if the counts are by class, or else I(X; S). #}
{% macro pair_measures_query(job, pairs, by_class) -%}
WITH wfs_pairs AS (SELECT * FROM {{ pairs }}),
-- What X says about S: the picked feature plays the class.
wfs_pair_counts AS (
    {{ warehouse_fs.pairs_as_counts(job, 'wfs_pairs', 'picked', ['code'], 'picked') }}
    {%- if by_class %}
    UNION ALL
    -- What X and S say about the class: each pair of their bins is a bin.
    {{ warehouse_fs.pairs_as_counts(job, 'wfs_pairs', 'class', ['code', 'picked'], 'class') }}
    {%- endif %}
),
{{ warehouse_fs.measure_steps('wfs_pair_counts', ['feature', 'about']) }}
SELECT feature, max(CASE WHEN about = 'picked' THEN symmetric_uncertainty END) AS symmetric_uncertainty,
    max(CASE WHEN about = '{{ 'class' if by_class else 'picked' }}' THEN held_out_gain END) AS bits
FROM wfs_measures
GROUP BY feature
{%- endmacro %}

{# `pairs` in the shape that `measure_steps` takes. #}
{% macro pairs_as_counts(job, pairs, about, bin, class) -%}
    SELECT feature, '{{ about }}' AS about, 'categorical' AS kind,
        concat_ws(':'{% for code in bin %}, CAST({{ code }} AS string){% endfor %}) AS bin, CAST({{ class }} AS string) AS class,
        CAST(sum(row_count) AS bigint) AS row_count,
        {%- for amount in ['weight', 'squares'] %}
        CAST(sum({{ amount if job.weight else 'row_count' }}) AS double) AS {{ amount }},
        {%- endfor %}
        CAST(NULL AS double) AS lowest, CAST(NULL AS double) AS highest, CAST(NULL AS bigint) AS key_values
    FROM {{ pairs }}
    GROUP BY feature, {{ bin | join(', ') }}, {{ class }}
{%- endmacro %}
