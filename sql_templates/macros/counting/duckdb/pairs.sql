{# DuckDB's way to count pairs of features (methods/pairs.sql): a GROUP BY for each column or two. #}

{% macro duckdb__pair_counts(job, codes, columns, picked, by_class) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set class = 'class, ' if by_class else '' -%}
    SELECT feature, code::bigint AS code, picked, {{ class }}
        {%- for amount in wfs.summed_amounts(job) %}
        sum({{ amount }}) AS {{ amount }}{{ '' if loop.last else ',' }}
        {%- endfor %}
    FROM (
        SELECT unnest(features) AS feature, unnest(codes) AS code, * EXCLUDE (features, codes)
        FROM (
            {%- for group in columns | batch(wfs.columns_per_grouping(job, columns + [picked], by_class)) %}
            {%- set aliases = group | map(attribute='alias') | join(', ') %}
            {{ '' if loop.first else 'UNION ALL' }}
            SELECT {{ group | map(attribute='index') | list }} AS features,
                [{{ aliases }}] AS codes, {{ picked.alias }} AS picked, {{ class }}{{ wfs.sum_rows(job) }}
            FROM {{ codes }} GROUP BY {{ aliases }}, {{ class }}picked
            {%- endfor %}
        )
    )
    GROUP BY ALL
{%- endmacro %}

{# On a small table, planning a GROUP BY costs more than running it, so one serves all. On a large one, two
   columns of few codes still fit in a plain array (packs.sql), and so can share the work. #}
{% macro columns_per_grouping(job, columns, by_class) %}
    {%- set few_rows, few_codes = 5000, 12 -%}
    {%- if job.survey.rows < few_rows %}{{ return(columns | length) }}{% endif -%}
    {%- for column in columns -%}
        {%- set codes = column.bins.cuts or column.bins.levels -%}
        {%- if by_class or not codes or codes | length > few_codes %}{{ return(1) }}{% endif -%}
    {%- endfor -%}
    {{ return(2) }}
{% endmacro %}
