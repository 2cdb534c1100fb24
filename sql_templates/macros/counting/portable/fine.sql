{# The way to count that any engine can use. Columns of one type are unpivoted together, so that a cell is
   one plain value. No step is read twice except the table itself, and none depends on the order of rows. #}

{% macro default__fine_steps(job, name) %}
    {{ return(warehouse_fs.portable_steps(job, name, warehouse_fs.number_steps)) }}
{% endmacro %}

{# `count_numbers` is the macro that gives the steps for a branch of numbers. It gets any keywords too.
   All branches meet in one union, since Hive cannot plan a union of unions here. #}
{% macro portable_steps(job, name, count_numbers) -%}
{%- set wfs, used = warehouse_fs, [] -%}
{%- for part in wfs.counted_apart(job) -%}
{%- set prefix = name if loop.first else name ~ '_cut' -%}
-- The rows to count.
{{ wfs.source_step(part, prefix ~ '_source', wfs.unstored()) }},
{%- for branch, columns in wfs.branches_of(part).items() if columns %}
{%- set steps = wfs.level_steps if branch == 'levels' else wfs.binned_steps
    if part.binning else count_numbers %}
{%- do used.append(prefix ~ '_' ~ branch) %}
{{ steps(wfs.revised(part, columns=columns), used[-1], prefix ~ '_source', **kwargs) }},
{%- endfor %}
{% endfor -%}
-- The fine counts: the rows of each column by level or by bucket, and by class.
{{ name }} AS (
    SELECT * FROM {{ used | join('\n    UNION ALL SELECT * FROM ') }}
)
{%- endmacro %}

{# A job's columns, by the type that their cells share. None holds signed and unsigned 64-bit integers. #}
{% macro branches_of(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set branches = {'integers': [], 'unsigned': [], 'doubles': [], 'levels': []} -%}
    {%- for column in job.columns -%}
        {%- set is_unsigned = wfs.plain_type(column.sql_type).startswith('uint') -%}
        {%- set numbers = 'doubles' if not wfs.is_plain_integer(column)
            else 'unsigned' if is_unsigned else 'integers' -%}
        {%- do branches[numbers if column.is_number else 'levels'].append(column) -%}
    {%- endfor -%}
    {{ return(branches) }}
{% endmacro %}

{# A SELECT with a row for each row and column of `source`: `feature`, `cell` and the `row_columns`. #}
{% macro cells(job, source, values) -%}
    {%- set keep = warehouse_fs.row_columns(job) -%}
    {%- if job.long -%}
    SELECT feature, {{ values[0] }} AS cell, {{ keep | join(', ') }} FROM {{ source }}
    {%- else -%}
    {{ warehouse_fs.unpivoted(source, values, keep, place='feature') }}
    {%- endif -%}
{%- endmacro %}
