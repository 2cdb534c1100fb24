{# What a column is. #}

{# An engine's name for a type, as its family: integer, float, text, boolean, date, timestamp,
   local_timestamp, duration, money or other. #}
{% macro type_family(sql_type) %}
    {%- set spelt = warehouse_fs.plain_type(sql_type) -%}
    {%- if spelt.endswith(']') %}{{ return('other') }}{% endif -%}
    {%- if modules.re.match('(decimal|numeric)[(][0-9]+(, *0)?[)]$', spelt) -%}
        {{ return('integer') }}
    {%- endif -%}
    {%- set word = modules.re.match('([a-z_]*)([0-9]*[a-z])?', spelt).group() -%}
    {%- for family, words in warehouse_fs.type_words().items() if word in words -%}
        {{ return(family) }}
    {%- endfor -%}
    {{ return('other') }}
{% endmacro %}

{# A type in lower case, without the wrappers that only say how ClickHouse stores it. #}
{% macro plain_type(sql_type) %}
    {%- set wrapped = '^(?:lowcardinality[(]nullable[(](.*)[)]|(?:lowcardinality|nullable)[(](.*))[)]$' -%}
    {{ return(modules.re.sub(wrapped, '\\1\\2', sql_type | lower | trim)) }}
{% endmacro %}

{# Declared levels are levels, even if they spell numbers. #}
{% macro is_enum(sql_type) %}
    {{ return(warehouse_fs.plain_type(sql_type).startswith('enum')) }}
{% endmacro %}

{% macro is_float32(sql_type) %}
    {{ return(warehouse_fs.plain_type(sql_type) in ['float', 'real', 'float4', 'float32']) }}
{% endmacro %}

{# A column as the other macros take it. warehouse_fs/job.py explains the fields. #}
{% macro column(name, sql_type, categorical=[], numeric=[], alias=none) %}
    {%- set type = warehouse_fs.type_family(sql_type) -%}
    {%- set kinds = {
        'integer': 'numeric', 'float': 'numeric', 'duration': 'numeric', 'money': 'numeric',
        'boolean': 'categorical', 'text': none, 'other': 'other',
    } -%}
    {%- set kind = kinds.get(type, 'temporal') -%}
    {%- if type == 'text' and warehouse_fs.is_enum(sql_type) %}{% set kind = 'categorical' %}{% endif -%}
    {%- if type != 'other' and name in categorical %}{% set kind = 'categorical' %}{% endif -%}
    {%- if type != 'other' and name in numeric %}{% set kind = 'numeric' %}{% endif -%}
    {{ return({
        'name': name, 'alias': alias, 'sql_type': sql_type, 'type': type, 'kind': kind,
        'is_number': type != 'text' and kind in ['numeric', 'temporal'],
        'is_overridden': name in categorical or name in numeric, 'special': [],
    }) }}
{% endmacro %}

{# Whether a column can be counted as the integers that it holds. #}
{% macro is_plain_integer(column) %}
    {{ return(column.type == 'integer' and not column.special) }}
{% endmacro %}

{# A regular expression for names given as patterns, where * stands for anything and ? for one character. #}
{% macro name_pattern(patterns) %}
    {%- set choices = [] -%}
    {%- for pattern in patterns -%}
        {%- do choices.append(modules.re.escape(pattern).replace('\\*', '.*').replace('\\?', '.')) -%}
    {%- endfor -%}
    {{ return('(?is)^(' ~ choices | join('|') ~ ')$') }}
{% endmacro %}

{% macro matches_names(value, patterns) %}
    {{ return(warehouse_fs.matches(value, warehouse_fs.name_pattern(patterns))) }}
{% endmacro %}
