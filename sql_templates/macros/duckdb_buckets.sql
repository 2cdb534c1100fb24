{# DuckDB's pass over the table: one GROUP BY per column, by level or by bucket. #}

{# Steps to `wfs_source`, whose class is a bin if the target needs bins. #}
{% macro duckdb_source_steps(job) -%}
-- The rows to score.
{%- if job.bins_target %}
wfs_rows AS {{ 'NOT ' if not job.is_computed }}MATERIALIZED (
    {{ warehouse_fs.source_rows(job) }}
),
wfs_target_values AS (
    SELECT 0 AS feature, CAST(class AS double) AS number, CAST(sum(row_count) AS double) AS row_count, 1 AS spellings, 0 AS words, 1 AS share
    FROM wfs_rows WHERE class IS NOT NULL GROUP BY number
),
{{ warehouse_fs.cut_steps('wfs_target_cuts', 'wfs_target_values', job.bins) }},
wfs_source AS NOT MATERIALIZED (
    SELECT * EXCLUDE (target_cuts, target_values) REPLACE ({{ warehouse_fs.binned_class(job) }} AS class)
    FROM wfs_rows, (SELECT cuts AS target_cuts, value_count AS target_values FROM wfs_target_cuts)
)
{%- else %}
wfs_source AS {{ 'NOT ' if not job.is_computed }}MATERIALIZED (
    {{ warehouse_fs.source_rows(job) }}
)
{%- endif %}
{%- endmacro %}

{# Steps up to `wfs_buckets`. #}
{% macro duckdb_bucket_steps(job) -%}
{{ warehouse_fs.duckdb_source_steps(job) }},
{%- if warehouse_fs.finds_grids(job) %}
-- The grid of each column of numbers. A small table needs none.
wfs_grids AS MATERIALIZED (
    {%- set source = 'wfs_rows' if job.bins_target else 'wfs_source' %}
    FROM ({{ warehouse_fs.duckdb_grids(job, source) }})
    WHERE NOT is_raw AND (SELECT count(*) FROM (FROM {{ source }} LIMIT {{ warehouse_fs.exact_rows() + 1 }})) > {{ warehouse_fs.exact_rows() }}
),
{%- endif %}
{%- if 'buckets' in job.known %}
wfs_buckets AS NOT MATERIALIZED (FROM {{ job.known.buckets }})
{%- else %}
-- The rows of each column by level or by bucket, and by class. A bucket stands for its largest number.
wfs_buckets AS (
    {{ warehouse_fs.duckdb_buckets(job) }}
)
{%- endif %}
{%- endmacro %}

{% macro duckdb_buckets_query(job) -%}
WITH {{ warehouse_fs.duckdb_bucket_steps(job) }} FROM wfs_buckets
{%- endmacro %}

{% macro finds_grids(job) %}
    {{ return(warehouse_fs.gridded_columns(job) and 'grids' not in job.known) }}
{% endmacro %}

{# With two known classes, or one, counting the first is faster than grouping by class. The class is then its label. #}
{% macro is_paired(job) %}
    {{ return((job.known.get('classes') or []) | length in [1, 2] and not job.weight and not job.count and job.cuts is none
        and (job.known.all_labelled or not job.reference)) }}
{% endmacro %}

{# Whether small levels with equal counts are kept as one row, with their number of `copies`. A column of IDs then shrinks at once. #}
{% macro is_condensed(job) %}
    {{ return(job.anonymous and warehouse_fs.dialect() == 'duckdb' and warehouse_fs.is_paired(job)
        and not job.segments and not job.long and job.known.rows > warehouse_fs.exact_rows()) }}
{% endmacro %}

{% macro duckdb_buckets(job) -%}
    {%- set classes = job.known.get('classes') -%}
    {%- set paired, condensed = warehouse_fs.is_paired(job), warehouse_fs.is_condensed(job) -%}
    {%- set texts = job.columns | selectattr('type', 'eq', 'text') | rejectattr('kind', 'eq', 'numeric') | list if condensed else [] -%}
    {%- set others = job.columns | reject('in', texts) | list -%}
    SELECT feature, level, bucket, {{ warehouse_fs.as_number('number', 'float') }} AS number,
        {{ warehouse_fs.as_number('lowest', 'float') }} AS lowest, {{ warehouse_fs.leading(job.segment_keys) }}
    {%- if paired %}class, CASE WHEN is_first THEN first_rows ELSE both_rows - first_rows END AS row_count{{ ', copies' if condensed }}
    {%- else %}class, {{ warehouse_fs.amounts(job) }}{% endif %}
    FROM (
        {%- if not condensed %}
        {{ warehouse_fs.column_counts(job, others) }}
        {%- elif others %}
        SELECT *, 1 AS copies FROM ({{ warehouse_fs.column_counts(job, others) }}){{ ' UNION ALL' if texts }}
        {%- endif %}
        {%- if texts %}
        SELECT feature, max(level) AS level, {{ warehouse_fs.no_numbers() }}, both_rows, first_rows, count(*) AS copies
        FROM ({{ warehouse_fs.column_counts(job, texts) }})
        GROUP BY feature, both_rows, first_rows, level IS NULL, CASE WHEN both_rows < 30 AND {{ warehouse_fs.is_word('level') }} THEN NULL ELSE level END
        {%- endif %}
    )
    {%- if paired %}, (VALUES (true, {{ warehouse_fs.text(classes[0]) }}), (false, {{ warehouse_fs.text(classes[-1]) }})) AS pair (is_first, class)
    WHERE row_count > 0
    {%- endif %}
{%- endmacro %}

{# A scan for each column is the fastest, unless each would have to bin the target, find the period or look up a grid.
   Columns then share a scan, which DuckDB streams to them all. Their hash tables live at once, so they go in small groups. #}
{% macro column_counts(job, columns) -%}
    {%- set finds_grids = warehouse_fs.finds_grids(job) -%}
    {%- set shares = finds_grids or job.bins_target or job.target and job.target.cuts is not none or job.period and job.segments[0].kind == 'temporal' -%}
    {%- set packs = [] if shares else warehouse_fs.packs_of(job, columns) -%}
    {%- if packs %}{{ warehouse_fs.pack_counts(job, packs) }}{% endif -%}
    {%- for group in columns | reject('in', packs | sum(start=[])) | batch(8 if shares and not job.long else 1) %}
        {{ 'UNION ALL ' if packs or not loop.first }}
        {%- if group | length == 1 and not finds_grids %}{{ warehouse_fs.column_count(job, group[0], 'wfs_source') }}
        {%- else -%}
        {%- set numbers = group | selectattr('is_number') | map(attribute='index') | list if finds_grids -%}
        (
            WITH wfs_scan AS MATERIALIZED (
                SELECT {{ (group | map(attribute='alias') | list + job.segment_keys) | join(', ') }}, class{{ ', ' ~ warehouse_fs.amounts(job) if job.weight or job.count }}{{ ', grids.*' if numbers }}
                FROM wfs_source
                {%- if numbers %}, (
                    SELECT
                    {%- for index in numbers %}
                        coalesce(max(shift) FILTER (feature = {{ index }}), 0) AS shift{{ index }}, coalesce(max(factor) FILTER (feature = {{ index }}), 1) AS factor{{ index }}{{ ',' if not loop.last }}
                    {%- endfor %}
                    FROM wfs_grids
                ) AS grids
                {%- endif %}
            )
            {%- for column in group %}
            {{ 'UNION ALL ' if not loop.first }}{{ warehouse_fs.column_count(job, column, 'wfs_scan') }}
            {%- endfor %}
        )
        {%- endif %}
    {%- endfor %}
{%- endmacro %}

{% macro column_count(job, column, source) -%}
    {%- set segments = warehouse_fs.leading(job.segment_keys) -%}
    {%- set paired = warehouse_fs.is_paired(job) -%}
    {%- set double = warehouse_fs.as_double(column.alias, column.type) if column.kind in ['numeric', 'temporal'] -%}
    {%- set grid = job.known.get('grids', {}).get(column.index) -%}
    {%- if job.cuts is not none and not job.long and column.name in job.cuts -%}
        {%- set key = warehouse_fs.frozen_bin(column.alias, column.type, job.cuts[column.name]) -%}
        {%- set fields = 'NULL::string AS level, NULL::double AS bucket, max({0}) AS number, min({0}) AS lowest'.format(double) -%}
    {%- elif not column.is_number -%}
        {%- set key = warehouse_fs.as_level(column.alias, column.type) if column.type in ['other', 'float'] else column.alias -%}
        {%- set fields = (key if column.type in ['other', 'float'] else warehouse_fs.as_level(key, column.type)) ~ ' AS level, ' ~ warehouse_fs.no_numbers() -%}
    {%- elif grid or warehouse_fs.finds_grids(job) -%}
        {%- set key = warehouse_fs.known_bucket(job, column) if grid else warehouse_fs.bucket(double, 'shift' ~ column.index, 'factor' ~ column.index) -%}
        {#- A bucket that is known to hold one value, such as zero or a sentinel, need not be counted again. -#}
        {%- set lowest = 'min(' ~ double ~ ')' if grid and grid.has_heavy_value else 'NULL::double' -%}
        {%- set fields = 'NULL::string AS level, ' ~ key ~ ' AS bucket, max(' ~ double ~ ') AS number, ' ~ lowest ~ ' AS lowest' -%}
        {%- set key = 'bucket' -%}
    {%- else -%}
        {%- set key = column.alias -%}
        {%- set fields = 'NULL::string AS level, NULL::double AS bucket, ' ~ double ~ ' AS number, NULL::double AS lowest' -%}
    {%- endif -%}
    SELECT {{ 'feature' if job.long else column.index ~ ' AS feature' }}, {{ fields }}, {{ segments }}
    {%- if paired %}count(*) AS both_rows, {{ warehouse_fs.first_class_rows(job) }} AS first_rows
    {%- else %}class, {{ warehouse_fs.sum_amounts(job, raw=true) }}{% endif %}
            FROM {{ source }} GROUP BY {{ 'feature, ' if job.long }}{{ segments }}{{ key }}{{ ', class' if not paired }}
{%- endmacro %}

{# Zeros and ones add up without a comparison. #}
{% macro first_class_rows(job) %}
    {%- set classes = job.known.classes -%}
    {%- if job.target and job.target.type == 'integer' and classes | sort == ['0', '1'] -%}
        {{ return('sum(class)::bigint' if classes[0] == '1' else 'count(*) - sum(class)::bigint') }}
    {%- endif -%}
    {{ return('count_if(class = ' ~ warehouse_fs.text(classes[0]) ~ ')::bigint') }}
{% endmacro %}

{% macro no_numbers() %}
    {{ return('NULL::double AS bucket, NULL::double AS number, NULL::double AS lowest') }}
{% endmacro %}
