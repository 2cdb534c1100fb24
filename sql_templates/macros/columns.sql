{# What a column is, and how to read its values as numbers or as levels. #}

{# An engine's name for a type, as one of: integer, float, text, boolean, date, timestamp, local_timestamp, duration, other. #}
{% macro type_family(sql_type) %}
    {%- set spelt = sql_type | lower | trim -%}
    {%- set word = modules.re.match('[a-z_]*', spelt).group() -%}
    {%- set families = {
        'integer': ['tinyint', 'smallint', 'int', 'integer', 'bigint', 'hugeint', 'byte', 'short', 'long',
                    'utinyint', 'usmallint', 'uinteger', 'ubigint', 'uhugeint', 'bignum'],
        'float': ['float', 'real', 'double', 'decimal', 'numeric'],
        'text': ['varchar', 'char', 'character', 'string', 'text', 'enum', 'uuid', 'void', 'null', ''],
        'boolean': ['boolean', 'bool'],
        'date': ['date'],
        'timestamp': ['timestamp', 'timestamptz', 'timestamp_ltz', 'timestamp_s', 'timestamp_ms', 'timestamp_ns', 'timestamptz_ns', 'datetime'],
        'local_timestamp': ['timestamp_ntz'],
        'duration': warehouse_fs.spell(['time', 'time_ns', 'interval'], []),
    } -%}
    {%- if modules.re.match('(decimal|numeric)[(][0-9]+(, *0)?[)]$', spelt) %}{{ return('integer') }}{% endif -%}
    {%- for family, words in families.items() if word in words and not spelt.endswith(']') -%}
        {{ return(family) }}
    {%- endfor -%}
    {{ return('other') }}
{% endmacro %}

{# A column as the other macros take it. Its kind is none for text, where the values decide. #}
{% macro column(name, sql_type, categorical=[], numeric=[]) %}
    {%- set type = warehouse_fs.type_family(sql_type) -%}
    {%- set kind = {'integer': 'numeric', 'float': 'numeric', 'duration': 'numeric', 'boolean': 'categorical',
                    'text': none, 'other': 'other'}.get(type, 'temporal') -%}
    {%- if type != 'other' and name in categorical %}{% set kind = 'categorical' %}{% endif -%}
    {%- if type != 'other' and name in numeric %}{% set kind = 'numeric' %}{% endif -%}
    {{ return({'name': name, 'type': type, 'sql_type': sql_type, 'kind': kind, 'is_number': type != 'text' and kind in ['numeric', 'temporal']}) }}
{% endmacro %}

{# Text that is a plain number. The engines' casts disagree on the likes of 1_000 and 1d.
   A leading zero marks a code, such as a postcode. #}
{% macro is_number_text(value, leading_zeros=false) %}
    {{ return(warehouse_fs.matches(value, '(?i)^ *[-+]?((' ~ ('[0-9]+' if leading_zeros else '(0|[1-9][0-9]*)')
        ~ '([.][0-9]*)?|[.][0-9]+)(e[-+]?[0-9]{1,3})?|inf|infinity) *\\z')) }}
{% endmacro %}

{% macro is_blank_text(value) %}
    {{ return("coalesce(trim(" ~ value ~ "), '') IN ('', 'NaN', 'nan')") }}
{% endmacro %}

{% macro is_word(value) %}
    {{ return('NOT (' ~ warehouse_fs.is_blank_text(value) ~ ' OR ' ~ warehouse_fs.is_number_text(value) ~ ')') }}
{% endmacro %}

{# A value as a double that may be NaN. Text that is no number gives NULL. #}
{% macro as_double(value, type) %}
    {%- if type == 'text' -%}
        {%- set value = 'CAST(' ~ value ~ ' AS string)' -%}
        {%- set spelt = warehouse_fs.spell(value, value, 'regexp_replace(trim(' ~ value ~ "), '(?i)inf(inity)?', 'Infinity')") -%}
        {{ return('CASE WHEN ' ~ warehouse_fs.is_number_text(value, leading_zeros=true) ~ ' THEN ' ~ warehouse_fs.try_double(spelt) ~ ' END') }}
    {%- elif type in ['integer', 'float', 'boolean'] -%}
        {{ return('CAST(' ~ value ~ ' AS double)') }}
    {%- endif -%}
    {{ return(warehouse_fs.epoch_seconds(value, type)) }}
{% endmacro %}

{# A value as a double, with NaN as NULL and -0.0 as 0.0. #}
{% macro as_number(value, type, trusts_statistics=false) %}
    {%- set double = warehouse_fs.as_double(value, type) -%}
    {%- if type == 'float' -%}
        {{ return('CASE WHEN NOT ' ~ warehouse_fs.is_nan(double, trusts_statistics) ~ ' THEN ' ~ double ~ ' + 0 END') }}
    {%- endif -%}
    {{ return('(' ~ double ~ ' + 0)' if type == 'text' else double) }}
{% endmacro %}

{# A value as text. Whole numbers read the same from integers and doubles, and on every engine. #}
{% macro as_level(value, type) %}
    {%- if type == 'float' -%}
        {%- set double = 'CAST(' ~ value ~ ' AS double)' -%}
        {{ return(('CASE WHEN {1} THEN NULL WHEN abs({0}) < 1e15 AND {2} THEN CAST(CAST({0} AS bigint) AS string)'
            ~ ' ELSE CAST({0} AS string) END').format(double, warehouse_fs.is_nan(double), warehouse_fs.is_whole(double))) }}
    {%- elif type == 'boolean' -%}
        {{ return('lower(CAST(' ~ value ~ ' AS string))') }}
    {%- elif type == 'other' -%}
        {{ return('CASE WHEN ' ~ value ~ " IS NOT NULL THEN '' END") }}
    {%- endif -%}
    {{ return('CAST(' ~ value ~ ' AS string)') }}
{% endmacro %}

{# A regular expression for names given as patterns, in which * stands for anything and ? for one character. #}
{% macro name_pattern(patterns) %}
    {%- set choices = [] -%}
    {%- for pattern in patterns -%}
        {%- do choices.append(modules.re.escape(pattern).replace('\\*', '.*').replace('\\?', '.')) -%}
    {%- endfor -%}
    {{ return('(?is)^(' ~ choices | join('|') ~ ')$') }}
{% endmacro %}
