{# How to read a column's values as numbers or as levels. `type` is a family of types. #}

{# Text that is a plain number. The engines' casts disagree on the likes of 1_000 and 1d.
   A leading zero marks a code, such as a postcode, and so do more digits than a double holds. #}
{% macro is_number_text(value, leading_zeros=false) %}
    {%- set digits = '[0-9]+' if leading_zeros else '(0|[1-9][0-9]{0,14})' -%}
    {%- set finite = '(' ~ digits ~ '([.][0-9]*)?|[.][0-9]+)(e[-+]?[0-9]{1,3})?' -%}
    {{ return(warehouse_fs.matches(value, '(?i)^ *[-+]?(' ~ finite ~ '|inf|infinity) *\\z')) }}
{% endmacro %}

{% macro is_blank_text(value) -%}
    coalesce(trim({{ value }}), '') IN ('', 'NaN', 'nan')
{%- endmacro %}

{% macro is_word(value) -%}
    NOT ({{ warehouse_fs.is_blank_text(value) }}
            OR {{ warehouse_fs.is_number_text(value) }})
{%- endmacro %}

{# Text as a double, or NULL if it is no number. #}
{% macro parsed(text) -%}
    CASE WHEN {{ warehouse_fs.is_number_text(text, leading_zeros=true) }}
            THEN {{ warehouse_fs.try_double(text) }} + 0 END
{%- endmacro %}

{# A value as a double that may be NaN or -0.0. #}
{% macro as_double(value, type) %}
    {%- if type == 'text' -%}
        {{ return(warehouse_fs.parsed(warehouse_fs.to_text(value))) }}
    {%- elif type in ['integer', 'float', 'boolean'] -%}
        {{ return(warehouse_fs.to_double(value)) }}
    {%- endif -%}
    {{ return(warehouse_fs.epoch_seconds(value, type)) }}
{% endmacro %}

{# A double with NaN as NULL, and -0.0 as 0.0. #}
{% macro cleaned(double) -%}
    CASE WHEN NOT {{ warehouse_fs.is_nan(double) }} THEN {{ double }} + 0 END
{%- endmacro %}

{% macro as_number(value, type) %}
    {%- set double = warehouse_fs.as_double(value, type) -%}
    {{ return(warehouse_fs.cleaned(double) if type == 'float' else double) }}
{% endmacro %}

{# A value as text. Whole numbers read the same from integers and doubles, and on every engine. #}
{% macro as_level(value, type) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set largest_exact = '1e15' -%}
    {%- if type == 'float' -%}
        {%- set double = wfs.to_double(value) -%}
        CASE WHEN {{ wfs.is_nan(double) }} THEN NULL
            WHEN abs({{ double }}) < {{ largest_exact }} AND {{ wfs.is_whole(double) }}
            THEN {{ wfs.to_text('CAST(%s AS bigint)' % double) }} ELSE {{ wfs.to_text(double) }} END
    {%- elif type == 'boolean' -%}
        lower({{ wfs.to_text(value) }})
    {%- elif type == 'other' -%}
        CASE WHEN {{ value }} IS NOT NULL THEN '' END
    {%- else -%}
        {{ wfs.to_text(value) }}
    {%- endif -%}
{%- endmacro %}

{# The same for a column of `source_rows`. #}
{% macro double_of(column) %}
    {{ return(warehouse_fs.as_double(column.alias, column.type)) }}
{% endmacro %}

{% macro level_of(column) %}
    {{ return(warehouse_fs.as_level(column.alias, column.type)) }}
{% endmacro %}
