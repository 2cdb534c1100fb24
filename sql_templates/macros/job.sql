{# A job is everything that the counting macros need to know, as one dictionary.

   relation  SQL for the table, as it would follow FROM
   types     {column name: SQL type} for the table's columns
   features  the columns to score; for a long table, patterns for the names to score (none for all)
   long      for a long table, [name column, value column]
   exclude   for a long table, patterns for the names to leave out
   cuts      frozen bins: {feature: [cut points]}; other features are then counted by level, as is a target without cuts
   target_cuts  a numeric target's cut points, if they are known while the features' are not
   levels    with frozen bins, {feature: [known levels]}; unseen ones are counted as (other)
   period    day, week or month: how dates in `by` are grouped
   reference true for drift: numbers are cut on the first value of `by` alone, and rows without a target count too
   supervised true if the cuts were chosen with the target's help
   anonymous true if small levels need no names; a count then stands for `copies` levels that are alike
   is_computed true if the relation is costly to scan, as a view may be; DuckDB then reads it once
   known     what the caller has already learnt about the table, which saves work and changes no result:
             rows (how many are counted), all_labelled, classes (the target's values), keys (see fitted_rules), and more in duckdb_cells.sql #}
{% macro job(relation, types, target=none, features=none, exclude=[], categorical=[], numeric=[], where=none, weight=none,
             count=none, bins=10, event=none, long=none, by=[], period=none, reference=false, cuts=none, target_cuts=none,
             levels={}, supervised=false, anonymous=false, is_computed=false, known={}) %}
    {%- if bins is not integer or not 2 <= bins <= 256 -%}
        {{ exceptions.raise_compiler_error('The number of bins must be a whole number from 2 to 256, not ' ~ bins ~ '.') }}
    {%- endif -%}
    {%- if period not in [none, 'day', 'week', 'month'] -%}
        {{ exceptions.raise_compiler_error('The period must be day, week or month, not ' ~ period ~ '.') }}
    {%- endif -%}

    {%- for name, points in (cuts or {}).items() if points | reject('number') | list -%}
        {{ exceptions.raise_compiler_error('The cuts of %r must be numbers. For dates, give seconds since 1970.' % name) }}
    {%- endfor -%}

    {%- set columns = [] -%}
    {%- for name in (long[1:] if long else features) -%}
        {%- set column = warehouse_fs.column(name, types[name], categorical, numeric) -%}
        {%- if cuts is not none and not long and column.kind != 'other' and column.kind != ('temporal' if name in cuts else 'categorical') -%}
            {%- set column = warehouse_fs.column(name, types[name], [name], cuts) -%}
        {%- endif -%}
        {%- if not long and column.kind == 'categorical' and warehouse_fs.flags_among(levels.get(name)) -%}
            {%- set column = dict(column, type='text', value=warehouse_fs.saved_level(warehouse_fs.quote(name), column.type, levels[name])) -%}
        {%- endif -%}
        {%- do columns.append(dict(column, index=loop.index, alias='x' ~ loop.index)) -%}
    {%- endfor -%}

    {%- set segments = [] -%}
    {%- for name in by -%}
        {%- do segments.append(dict(warehouse_fs.column(name, types[name]), alias='segment' ~ loop.index)) -%}
    {%- endfor -%}

    {%- set target = target and dict(warehouse_fs.column(target, types[target], categorical, numeric), cuts=(cuts or {}).get(target, target_cuts)) -%}
    {{ return({
        'relation': relation, 'where': where, 'columns': columns, 'target': target, 'weight': weight, 'count': count,
        'bins': bins, 'event': event, 'long': long, 'features': features, 'exclude': exclude,
        'categorical': categorical, 'numeric': numeric, 'cuts': cuts, 'levels': levels, 'known': known,
        'segments': segments, 'period': period, 'reference': reference, 'supervised': supervised, 'is_computed': is_computed,
        'anonymous': anonymous, 'segment_keys': segments | map(attribute='alias') | list,
        'bins_target': target and target.kind in ['numeric', 'temporal'] and cuts is none and target_cuts is none and not known.get('classes'),
    }) }}
{% endmacro %}

{# The rows to score, under names of our own: x1, x2, ..., class, row_count, weight and squares.
   Rows without a target, or of no weight, are left out unless `every_row`. #}
{% macro source_rows(job, every_row=false) -%}
    {%- set count = 'CAST(' ~ warehouse_fs.quote(job.count) ~ ' AS double)' if job.count else '1' -%}
    {%- set weight = 'CAST(' ~ warehouse_fs.quote(job.weight) ~ ' AS double)' if job.weight else '1' -%}
    {%- set class = warehouse_fs.class_value(job.target, 'rows' in job.known) -%}
    {%- set conditions = ['true AND (' ~ job.where ~ '\n    )'] if job.where else [] -%}
    {%- if job.long -%}
        {%- set feature = "coalesce(CAST(" ~ warehouse_fs.quote(job.long[0]) ~ " AS string), '')" -%}
        {%- if job.features %}{% do conditions.append(warehouse_fs.matches(feature, warehouse_fs.name_pattern(job.features))) %}{% endif -%}
        {%- if job.exclude %}{% do conditions.append('NOT ' ~ warehouse_fs.matches(feature, warehouse_fs.name_pattern(job.exclude))) %}{% endif -%}
    {%- endif -%}
    {%- if not every_row -%}
        {%- if job.target and not (job.reference or job.known.get('all_labelled')) %}{% do conditions.append(class ~ ' IS NOT NULL') %}{% endif -%}
        {%- if job.weight or job.count -%}
            {#- One CASE, so that no engine checks the rows that the conditions above leave out. -#}
            {%- set conditions = ['CASE WHEN ' ~ (conditions or ['true']) | join(' AND ') ~ ' THEN '
                ~ warehouse_fs.require(warehouse_fs.valid_amounts(job), 'Weights must be numbers, and counts whole numbers, of zero or more.')
                ~ ' AND ' ~ count ~ ' * ' ~ weight ~ ' > 0 ELSE false END'] -%}
        {%- endif -%}
    {%- endif -%}
    SELECT
        {%- if job.long %}
        {{ feature }} AS feature,
        {%- endif %}
        {%- for column in job.columns %}
        {{ column.get('value') or warehouse_fs.quote(column.name) }} AS {{ column.alias }},
        {%- endfor %}
        {%- for segment in job.segments %}
        {{ warehouse_fs.segment_value(segment, job.period) }} AS {{ segment.alias }},
        {%- endfor %}
        {%- if every_row %}
        {{ warehouse_fs.valid_amounts(job) }} AS is_valid,
        {%- endif %}
        {{ class }} AS class,
        {{ count }} AS row_count, {{ count }} * {{ weight }} AS weight, {{ count }} * {{ weight }} * {{ weight }} AS squares
    FROM {{ job.relation }}
    {%- if conditions %}
    WHERE {{ conditions | join('\n      AND ') }}
    {%- endif %}
{%- endmacro %}

{# It is computed for every column, so it must be cheap. Python counts only tables whose statistics it can trust. #}
{% macro class_value(target, trusts_statistics) %}
    {%- if not target %}{{ return("'all'") }}{% endif -%}
    {%- set value = warehouse_fs.quote(target.name) -%}
    {%- if target.cuts is not none -%}
        {{ return(warehouse_fs.frozen_bin(value, target.type, target.cuts)) }}
    {%- elif target.type == 'float' or (target.kind in ['numeric', 'temporal'] and target.type != 'integer') -%}
        {{ return(warehouse_fs.as_number(value, target.type, trusts_statistics)) }}
    {%- endif -%}
    {{ return(value) }}
{% endmacro %}

{# A class, after counting, as text. #}
{% macro class_label(job, value='class') %}
    {%- set target = job.target or {'type': 'text', 'kind': none} -%}
    {%- set is_double = job.bins_target or target.get('cuts') is not none or (target.kind in ['numeric', 'temporal'] and target.type != 'integer') -%}
    {{ return(warehouse_fs.as_level(value, 'float' if is_double else target.type)) }}
{% endmacro %}

{% macro segment_value(segment, period) %}
    {%- set value = warehouse_fs.quote(segment.name) -%}
    {%- if period and segment.kind == 'temporal' %}{{ return(warehouse_fs.period_start(value, period)) }}{% endif -%}
    {{ return(warehouse_fs.as_number(value, 'float') if segment.type == 'float' else value) }}
{% endmacro %}

{% macro valid_amounts(job) %}
    {%- set checks = [] -%}
    {%- for name in [job.weight, job.count] if name -%}
        {%- do checks.append(warehouse_fs.as_number(warehouse_fs.quote(name), 'float') ~ ' BETWEEN 0 AND 1e100') -%}
    {%- endfor -%}
    {%- if job.count %}{% do checks.append(warehouse_fs.is_whole('CAST(' ~ warehouse_fs.quote(job.count) ~ ' AS double)')) %}{% endif -%}
    {{ return('(' ~ (checks or ['true']) | join(' AND ') ~ ')') }}
{% endmacro %}

{# The three amounts that every stage adds up. Without weights, one sum serves for all. #}
{% macro sum_amounts(job, raw=false) %}
    {%- set rows = 'count(*)' if raw and not job.count else 'sum(row_count)' -%}
    {{ return(rows ~ ' AS row_count' ~ (', sum(weight) AS weight, sum(squares) AS squares' if job.weight else '')) }}
{% endmacro %}

{% macro amounts(job) %}
    {{ return('row_count, weight, squares' if job.weight else 'row_count') }}
{% endmacro %}

{# Names as the start of a list: "a, b, ", or nothing. #}
{% macro leading(names) %}
    {{ return((names + ['']) | join(', ') if names else '') }}
{% endmacro %}
