{# Several narrow columns in one GROUP BY. #}

{# DuckDB counts in a plain array while the keys fit in 12 bits, and one key more then costs far less than
   a GROUP BY of its own. So flags and whole numbers that start in a small range go in packs, each begun by
   the widest that is left. #}
{% macro packs_of(job, columns, grids) %}
    {%- set array_bits, widest_span = 12, 60 -%}
    {%- set narrow, packs = [], [] -%}
    {%- for column in columns if warehouse_fs.is_paired(job) and not job.segments and not job.long -%}
        {%- set grid = grids.get(column.name) if column.type == 'integer' else none -%}
        {%- set span = 1 if column.type == 'boolean' else grid.span if grid and grid.is_raw else none -%}
        {%- if span is not none and span <= widest_span -%}
            {#- The values, and NULL. -#}
            {%- do narrow.append({'bits': ((span | int) + 2).bit_length(), 'columns': [column]}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- for next in narrow | sort(attribute='bits', reverse=true) -%}
        {%- set roomy = packs | selectattr('bits', 'le', array_bits - next.bits) | list -%}
        {%- if roomy -%}
            {%- do roomy[0].update({'bits': roomy[0].bits + next.bits, 'columns': roomy[0].columns
                + next.columns}) -%}
        {%- else -%}
            {%- do packs.append(next) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(packs | map(attribute='columns') | list) }}
{% endmacro %}

{% macro pack_counts(job, packs) -%}
        {%- set wfs = warehouse_fs -%}
        SELECT feature, level, number AS bucket, number AS lowest, number AS highest,
            sum(both_rows)::bigint AS both_rows, sum(first_rows)::bigint AS first_rows
        FROM (
            {%- for pack in packs %}
            {%- set places, levels, numbers = [], [], [] %}
            {%- for column in pack %}
                {%- do places.append(wfs.place_of(job, column)) %}
                {%- do levels.append('NULL' if column.is_number else wfs.level_of(column)) %}
                {%- do numbers.append(wfs.double_of(column) if column.is_number else 'NULL') %}
            {%- endfor %}
            {{ '' if loop.first else 'UNION ALL ' }}SELECT unnest({{ places }}) AS feature,
                unnest({{ wfs.array(levels) }}::varchar[]) AS level,
                unnest({{ wfs.array(numbers) }}::double[]) AS number, {{ wfs.tallies(job) }}
            FROM wfs_source GROUP BY {{ pack | map(attribute='alias') | join(', ') }}
            {%- endfor %}
        )
        GROUP BY feature, level, number
{%- endmacro %}
