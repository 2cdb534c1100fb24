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
