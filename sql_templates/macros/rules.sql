{# How each feature is binned, as one row per feature: fitted to `wfs_cuts`, or taken from frozen bins. #}

{# A condition on `feature`: the user or the type gave it one of these kinds. #}
{% macro has_kind(job, kind) %}
    {%- if job.long -%}
        {%- set patterns = job[kind] -%}
        {{ return(warehouse_fs.matches('feature', warehouse_fs.name_pattern(patterns)) if patterns else 'false') }}
    {%- endif -%}
    {%- set kinds = ['numeric', 'temporal'] if kind == 'numeric' else ['categorical', 'other'] -%}
    {%- set indexes = job.columns | selectattr('kind', 'in', kinds) | map(attribute='index') | join(', ') -%}
    {{ return('feature IN (' ~ indexes ~ ')' if indexes else 'false') }}
{% endmacro %}

{% macro fitted_rules(job) -%}
    {%- set dates = job.columns | selectattr('kind', 'eq', 'temporal') | map(attribute='index') | join(', ') -%}
    {#- A sample shows each repeat of a value with chance share squared. -#}
    {%- set distinct_values = '(present / share - (present - distinct_values) / share / share)' -%}
    SELECT feature,
        {#- A sample or a first period that holds one value may have missed others: leave them a bin on each side. #}
        CASE WHEN value_count = 1 AND abs(top) < 1e300{{ ' AND share < 1' if not job.reference }}
                THEN {{ warehouse_fs.array(['top - greatest(abs(top) * 1e-12, 1e-300)', 'top', warehouse_fs.number('inf')]) }}
            WHEN value_count = 0 THEN {{ warehouse_fs.number_array(['inf']) }} ELSE cuts END AS cuts,
        {{ warehouse_fs.has_kind(job, 'numeric') }} OR (all_numbers AND NOT {{ warehouse_fs.has_kind(job, 'categorical') }}) AS is_numeric,
        NOT {{ warehouse_fs.has_kind(job, 'numeric') }} AS keeps_words,
        {%- if job.bins_target and warehouse_fs.dialect() != 'duckdb' %}
        max(CASE WHEN feature IS NULL THEN cuts END) OVER () AS target_cuts,
        max(CASE WHEN feature IS NULL THEN value_count END) OVER () AS target_values,
        {%- endif %}
        CASE
            WHEN feature IS NULL OR NOT all_whole OR NOT all_numbers OR {{ warehouse_fs.has_kind(job, 'categorical') }}
                {%- if dates %} OR {{ 'true' if job.long else 'feature IN (' ~ dates ~ ')' }}{% endif %} THEN NULL
            WHEN {{ warehouse_fs.is_counter(distinct_values, 'present / share', 'span') }} THEN round({{ distinct_values }})
            WHEN distinct_values >= 100 AND {{ warehouse_fs.is_named_as_key(job) }} THEN 0
        END AS key_values
    FROM wfs_cuts
{%- endmacro %}

{% macro is_named_as_key(job) %}
    {%- set pattern = '(^|[^A-Za-z])(id|Id|ID)$|[a-z](Id|ID)$' -%}
    {%- if job.long %}{{ return(warehouse_fs.matches('feature', pattern)) }}{% endif -%}
    {%- set indexes = [] -%}
    {%- for column in job.columns if modules.re.search(pattern, column.name) and column.name not in job.numeric -%}
        {%- do indexes.append(column.index) -%}
    {%- endfor -%}
    {{ return('feature IN (' ~ indexes | join(', ') ~ ')' if indexes else 'false') }}
{% endmacro %}

{% macro frozen_rules(job) %}
    {%- set rows = [] -%}
    {%- for name in ((job.cuts | list) + (job.levels | list) + job.known.get('levelled', []) if job.long else job.columns | map(attribute='name')) -%}
        {%- do rows.append([
            warehouse_fs.text(name) if job.long else loop.index,
            warehouse_fs.number_array(job.cuts.get(name, []) | sort + ['inf']),
            name in job.cuts, name not in job.cuts, 'CAST(%s AS bigint)' % job.known.get('keys', {}).get(name, 'NULL'),
            name in job.levels]) -%}
    {%- endfor -%}
    {{ return(warehouse_fs.literal_rows(['feature', 'cuts', 'is_numeric', 'keeps_words', 'key_values', 'has_levels'], rows)) }}
{% endmacro %}

{% macro frozen_levels(job) -%}
    {%- set rows = [] -%}
    {%- for name in (job.levels if job.long else job.columns | map(attribute='name')) -%}
        {%- do rows.append([warehouse_fs.text(name) if job.long else loop.index,
            warehouse_fs.text_array(job.levels.get(name, []))]) -%}
    {%- endfor -%}
    SELECT feature, {{ warehouse_fs.spell('unnest(levels) AS level', 'level') }}
    FROM ({{ warehouse_fs.literal_rows(['feature', 'levels'], rows) }}) AS saved{{ warehouse_fs.spell('', ' LATERAL VIEW explode(levels) listed AS level') }}
{%- endmacro %}
