{# Samples that are the same on every run. The engines' own change with their threads or partitions. #}

{# A SELECT's rows, each with its `row_key` last. `names` are its columns. #}
{% macro keyed_rows(select, names) -%}
    SELECT keyed.*, {{ warehouse_fs.row_key(names) }} AS row_key FROM ({{ select }}) AS keyed
{%- endmacro %}

{# Whether one of those rows is among about `share` (SQL) of them. #}
{% macro is_sampled(share, seed=7) -%}
    {{ warehouse_fs.draw('row_key', seed) }} < {{ share }}
{%- endmacro %}

{% macro sample_rows(select, names, share, seed) -%}
    {%- if share >= 1 -%}
    {{ select }}
    {%- else -%}
    SELECT * FROM ({{ warehouse_fs.keyed_rows(select, names) }}) AS population
    WHERE {{ warehouse_fs.is_sampled(warehouse_fs.number(share), seed) }}
    {%- endif -%}
{%- endmacro %}

{# A sample of a job's rows: its columns, as levels where `are_levels` and otherwise as numbers, then `class`
   and any `weight`. Each class of `labels` has its own of the `shares`, and the last is for the rest. #}
{% macro class_sample_query(job, are_levels, labels, shares) -%}
    {%- set wfs, values = warehouse_fs, {} -%}
    {%- for column in job.columns -%}
        {%- set read = wfs.as_level if are_levels[loop.index0] else wfs.as_number -%}
        {%- do values.update({column.alias: read(column.alias, column.type)}) -%}
    {%- endfor -%}
    {%- do values.update({'class': wfs.class_label(job)}) -%}
    {%- do values.update({'weight': 'weight'} if job.weight else {}) -%}
    {%- set rows = wfs.renamed(values, '(%s) AS scored' % wfs.source_rows(job)) -%}
    {%- if shares | min >= 1 %}{{ return(rows) }}{% endif -%}
    {%- set numbers = wfs.each(wfs.number, shares) -%}
    {%- set share = wfs.lookup('class', labels, numbers, numbers[-1]) if labels else numbers[0] -%}
    SELECT {{ values | join(', ') }}
    FROM ({{ wfs.keyed_rows(rows, values | list) }}) AS population
    WHERE {{ wfs.is_sampled(share) }}
{%- endmacro %}
