{# The rows of a job's table, under names of our own. #}

{# x1, x2, ..., the segments, the class and the `row_amounts`; in a long table, `feature` too.
   Rows without a target, or of no weight, are left out unless `every_row`. #}
{% macro source_rows(job, every_row=false) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set values = {'feature': wfs.long_name(job)} if job.long else {} -%}
    {%- for column in job.columns -%}
        {%- set value = wfs.quote(column.name) -%}
        {%- do values.update(
            {column.alias: value if column.is_number else wfs.as_written(value, column.sql_type)}) -%}
    {%- endfor -%}
    {%- for segment in job.segments -%}
        {%- do values.update({segment.alias: wfs.nullable(wfs.segment_value(segment, job.period))}) -%}
    {%- endfor -%}
    {%- do values.update(wfs.row_amounts(job)) -%}
    {%- if every_row and (job.weight or job.count) -%}
        {%- do values.update({'is_valid': wfs.valid_amounts(job)}) -%}
    {%- endif -%}
    {%- do values.update({'class': wfs.class_value(job)}) -%}
    {{ wfs.renamed(values, job.relation, wfs.chosen_rows(job) if every_row else wfs.scored_rows(job)) }}
{%- endmacro %}

{# A user's condition in brackets, after a line break that ends any comment in it.
   Spark would read "t WHERE (flag)" as an alias with a list of columns. #}
{% macro condition(where) -%}
    ({{ where }}
        ){{ ' = true' if modules.re.fullmatch('\\s*(\\w+|`[^`]*`)\\s*(--.*|/[*].*)?\\s*', where) else '' }}
{%- endmacro %}

{# The conditions that the user set. #}
{% macro chosen_rows(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set conditions = [wfs.condition(job.where)] if job.where else [] -%}
    {%- if job.long and job.long.features -%}
        {%- do conditions.append(wfs.matches_names(wfs.long_name(job), job.long.features)) -%}
    {%- endif -%}
    {%- if job.long and job.long.exclude -%}
        {%- do conditions.append('NOT ' ~ wfs.matches_names(wfs.long_name(job), job.long.exclude)) -%}
    {%- endif -%}
    {{ return(conditions) }}
{% endmacro %}

{# Those, and ours. Drift counts the rows without a target too. #}
{% macro scored_rows(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set conditions = wfs.chosen_rows(job) -%}
    {%- if job.target and not job.period and not wfs.is_all_labelled(job) -%}
        {%- do conditions.append(wfs.class_value(job) ~ ' IS NOT NULL') -%}
    {%- endif -%}
    {%- if not (job.weight or job.count) %}{{ return(conditions) }}{% endif -%}
    {%- set amounts = wfs.row_amounts(job) -%}
    {%- set message = 'Weights must be numbers, and counts whole numbers, of zero or more.' -%}
    {%- set has_weight = amounts.get('weight', amounts.row_count) ~ ' > 0' -%}
    {%- set is_valid = wfs.valid_amounts(job) -%}
    {#- An engine may check the rows that the other conditions leave out, so the check has them too. -#}
    {%- if conditions -%}
        {%- set chosen = conditions | join(' AND ') -%}
        {%- set is_valid = 'CASE WHEN %s\n        THEN %s ELSE true END' % (chosen, is_valid) -%}
    {%- endif -%}
    {%- set checked = 'CASE WHEN %s\n        THEN %s END' % (wfs.require(is_valid, message), has_weight) -%}
    {{ return(conditions + [checked]) }}
{% endmacro %}

{% macro is_all_labelled(job) %}
    {{ return(job.survey is not none and job.survey.is_all_labelled) }}
{% endmacro %}

{% macro long_name(job) -%}
    coalesce({{ warehouse_fs.to_text(warehouse_fs.quote(job.long.name_column)) }}, '')
{%- endmacro %}

{# It may be computed once for every column, so it must be cheap. #}
{% macro class_value(job) %}
    {%- set wfs, target = warehouse_fs, job.target -%}
    {%- if not target %}{{ return(wfs.to_text("'all'")) }}{% endif -%}
    {%- set value = wfs.quote(target.name) -%}
    {%- set value = wfs.as_written(value, target.sql_type) if job.target_cuts is none else value -%}
    {%- if job.target_cuts is not none -%}
        {{ return(wfs.bin_of(value, target.type, job.target_cuts)) }}
    {%- elif target.type == 'float' and wfs.is_all_labelled(job) -%}
        {{ return('(' ~ wfs.to_double(value) ~ ' + 0)') }}
    {%- endif -%}
    {{ return(wfs.as_number(value, target.type) if wfs.has_double_class(job) else value) }}
{% endmacro %}

{% macro has_double_class(job) %}
    {%- set target = job.target -%}
    {{ return(target.type == 'float'
        or (target.kind in ['numeric', 'temporal'] and target.type != 'integer')) }}
{% endmacro %}

{# A class, after counting, as text. #}
{% macro class_label(job) %}
    {%- if not job.target %}{{ return('class') }}{% endif -%}
    {%- if job.target_cuts is not none %}{{ return(warehouse_fs.to_text('class')) }}{% endif -%}
    {{ return(warehouse_fs.as_level('class', 'float' if warehouse_fs.has_double_class(job)
        else job.target.type)) }}
{% endmacro %}

{% macro segment_value(segment, period) %}
    {%- set value = warehouse_fs.as_written(warehouse_fs.quote(segment.name), segment.sql_type) -%}
    {%- if period and segment.kind == 'temporal' -%}
        {{ return(warehouse_fs.period_start(value, period)) }}
    {%- endif -%}
    {%- if segment.type == 'float' %}{{ return(warehouse_fs.as_number(value, 'float')) }}{% endif -%}
    {{ return(warehouse_fs.to_text(value) if segment.kind is none else value) }}
{% endmacro %}

{# What one stored row adds to each amount. Those that are left out follow from the others. #}
{% macro row_amounts(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set count = [wfs.to_double(wfs.quote(job.count))] if job.count else [] -%}
    {%- set amounts = {'row_count': count[0]} if count else {} -%}
    {%- if job.weight -%}
        {%- set weight = wfs.to_double(wfs.quote(job.weight)) -%}
        {%- do amounts.update({'weight': (count + [weight]) | join(' * ')}) -%}
        {%- do amounts.update({'squares': (count + [weight, weight]) | join(' * ')}) -%}
    {%- endif -%}
    {{ return(amounts) }}
{% endmacro %}

{# The columns of `source_rows` that go with each cell. #}
{% macro row_columns(job) %}
    {{ return(warehouse_fs.segment_keys(job) + ['class'] + warehouse_fs.row_amounts(job) | list) }}
{% endmacro %}

{% macro count_rows(job) -%}
    {{ 'sum(row_count)' if job.count else 'count(*)' }}
{%- endmacro %}

{# Aggregates over `source_rows`: row_count and, with weights, weight and squares. #}
{% macro sum_rows(job) -%}
    {{ warehouse_fs.count_rows(job) }} AS row_count
    {%- if job.weight %}, sum(weight) AS weight, sum(squares) AS squares{% endif %}
{%- endmacro %}

{# The names of those aggregates. #}
{% macro summed_amounts(job) %}
    {{ return(['row_count', 'weight', 'squares'] if job.weight else ['row_count']) }}
{% endmacro %}

{% macro valid_amounts(job) %}
    {%- set wfs = warehouse_fs -%}
    {%- set largest = '1e100' -%}
    {%- set checks = [] -%}
    {%- for name in [job.weight, job.count] if name -%}
        {%- do checks.append(wfs.as_number(wfs.quote(name), 'float')
            ~ '\n            BETWEEN 0 AND ' ~ largest) -%}
    {%- endfor -%}
    {%- if job.count %}{% do checks.append(wfs.is_whole(wfs.to_double(wfs.quote(job.count)))) %}{% endif -%}
    {{ return('(' ~ checks | join('\n            AND ') ~ ')') }}
{% endmacro %}

{# A relation with one more column, as it would follow FROM. #}
{% macro with_column(relation, value, name) -%}
    (SELECT *, {{ value }} AS {{ name }} FROM {{ relation }}) AS widened
{%- endmacro %}
