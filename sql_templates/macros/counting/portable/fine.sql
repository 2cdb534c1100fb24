{# The way to count that any engine can use. Columns of one type are unpivoted together, so that a cell is
   one plain value. No step is read twice except the table itself, and none depends on the order of rows. #}

{% macro default__fine_steps(job, name) %}
    {{ return(warehouse_fs.portable_steps(job, name, warehouse_fs.number_steps)) }}
{% endmacro %}

{# `count_numbers` is the macro that gives the steps for a branch of numbers. It gets any keywords too. #}
{% macro portable_steps(job, name, count_numbers) -%}
{%- set wfs = warehouse_fs -%}
{%- set branches = {'integers': [], 'unsigned': [], 'doubles': [], 'levels': []} -%}
{%- for column in job.columns -%}
    {#- No type holds both signed and unsigned 64-bit integers. -#}
    {%- set integers = 'unsigned' if wfs.plain_type(column.sql_type).startswith('uint') else 'integers' -%}
    {%- set numbers = integers if wfs.is_plain_integer(column) else 'doubles' -%}
    {%- do branches[numbers if column.is_number else 'levels'].append(column) -%}
{%- endfor -%}
{%- set used = [] -%}
-- The rows to count.
{{ wfs.source_step(job, name ~ '_source', wfs.unstored()) }},
{%- for branch, columns in branches.items() if columns %}
{%- set steps = wfs.level_steps if branch == 'levels' else wfs.binned_steps
    if job.binning else count_numbers %}
{%- do used.append(name ~ '_' ~ branch) %}
{{ steps(wfs.revised(job, columns=columns), used[-1], name ~ '_source', **kwargs) }},
{%- endfor %}
-- The fine counts: the rows of each column by level or by bucket, and by class.
{{ name }} AS (
    SELECT * FROM {{ used | join('\n    UNION ALL SELECT * FROM ') }}
)
{%- endmacro %}

{# A SELECT with a row for each row and column of `source`: `feature`, `cell` and the `row_columns`. #}
{% macro cells(job, source, values) -%}
    {%- set keep = warehouse_fs.row_columns(job) -%}
    {%- if job.long -%}
    SELECT feature, {{ values[0] }} AS cell, {{ keep | join(', ') }} FROM {{ source }}
    {%- else -%}
    {{ warehouse_fs.unpivoted(source, values, keep, place='feature') }}
    {%- endif -%}
{%- endmacro %}
