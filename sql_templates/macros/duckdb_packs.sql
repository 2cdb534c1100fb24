{# Several narrow columns in one GROUP BY. #}

{# DuckDB counts in a plain array while the keys fit in 12 bits, and one key more then costs far less than a GROUP BY of its own.
   So flags and whole numbers that start in a small range go in packs, each begun by the widest that is left. #}
{% macro packs_of(job, columns) %}
    {%- set narrow, packs = [], [] -%}
    {%- for column in columns if warehouse_fs.is_paired(job) and not job.segments and not job.long -%}
        {%- set span = 1 if column.type == 'boolean' else job.known.get('spans', {}).get(column.index) if column.type == 'integer' else none -%}
        {%- do narrow.append((((span | int) + 2).bit_length(), column)) if span is not none and span < 1000 -%}
    {%- endfor -%}
    {%- for bits, column in narrow | sort(attribute='0', reverse=true) -%}
        {%- set pack = packs | selectattr('bits', 'le', 12 - bits) | first | default(none) -%}
        {%- do pack.update(bits=pack.bits + bits, columns=pack.columns + [column]) if pack else packs.append({'bits': bits, 'columns': [column]}) -%}
    {%- endfor -%}
    {{ return(packs | map(attribute='columns') | list) }}
{% endmacro %}

{% macro pack_counts(job, packs) -%}
        SELECT feature, level, NULL::double AS bucket, number, NULL::double AS lowest, sum(both_rows)::bigint AS both_rows, sum(first_rows)::bigint AS first_rows
        FROM (
            {%- for pack in packs %}
            {%- set levels, numbers = [], [] %}
            {%- for column in pack %}
                {%- do levels.append('NULL' if column.is_number else warehouse_fs.as_level(column.alias, column.type)) %}
                {%- do numbers.append(warehouse_fs.as_double(column.alias, column.type) if column.is_number else 'NULL') %}
            {%- endfor %}
            {{ 'UNION ALL ' if not loop.first }}SELECT unnest({{ pack | map(attribute='index') | list }}) AS feature, unnest({{ warehouse_fs.array(levels) }}::string[]) AS level,
                unnest({{ warehouse_fs.array(numbers) }}::double[]) AS number, count(*) AS both_rows, {{ warehouse_fs.first_class_rows(job) }} AS first_rows
            FROM wfs_source GROUP BY {{ pack | map(attribute='alias') | join(', ') }}
            {%- endfor %}
        )
        GROUP BY feature, level, number
{%- endmacro %}
