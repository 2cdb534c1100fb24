{# How to read a column's values as numbers or as levels. `type` is a family of types. #}

{# Text that is a plain number. The engines' casts disagree on the likes of 1_000 and 1d.
   A leading zero marks a code, such as a postcode, and so do more digits than a double holds. #}
{% macro is_number_text(value, leading_zeros=false) %}
    {%- set digits = '[0-9]+' if leading_zeros else '(0|[1-9][0-9]{0,14})' -%}
    {%- set finite = '(' ~ digits ~ '([.][0-9]*)?|[.][0-9]+)(e[-+]?[0-9]{1,3})?' -%}
    {{ return(warehouse_fs.matches(value, '(?i)^ *[-+]?(' ~ finite ~ '|inf|infinity) *\\z')) }}
{% endmacro %}

{% macro is_blank_text(value) -%}
    coalesce({{ warehouse_fs.trimmed(value) }}, '') IN ('', 'NaN', 'nan')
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
    {%- elif type == 'boolean' -%}
        {{ return(warehouse_fs.to_double(warehouse_fs.cast_to(value, 'int'))) }}
    {%- elif type == 'money' -%}
        {{ return(warehouse_fs.to_double('CAST(%s AS numeric)' % value)) }}
    {%- elif type in ['integer', 'float'] -%}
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
            THEN {{ wfs.to_text(wfs.to_bigint(double)) }}
            ELSE {{ wfs.double_text(double) }} END
    {%- elif type == 'boolean' -%}
        lower({{ wfs.to_text(value) }})
    {%- elif type == 'date' -%}
        {{ wfs.date_text(value) }}
    {%- elif type == 'other' -%}
        CASE WHEN {{ value }} IS NOT NULL THEN '' END
    {%- else -%}
        {{ wfs.to_text(value) }}
    {%- endif -%}
{%- endmacro %}

{# The same for a column of `source_rows`. #}
{% macro double_of(column) %}
    {%- set double = warehouse_fs.as_double(column.alias, column.type) -%}
    {{ return(warehouse_fs.with_stand_ins(double, column) if column.special else double) }}
{% endmacro %}

{% macro level_of(column) %}
    {{ return(warehouse_fs.as_level(column.alias, column.type)) }}
{% endmacro %}

{# A float32 as the decimal that it stands for: -1.4, not -1.399999976158142. This goes through text, which
   is slow, so columns that are cut are counted as widened, and only their cuts are converted. #}
{% macro as_written(value, sql_type) -%}
    {%- set wfs = warehouse_fs -%}
    {%- if not wfs.is_float32(sql_type) %}{{ return(value) }}{% endif -%}
    CASE WHEN {{ wfs.is_whole(wfs.to_double(value)) }} THEN {{ wfs.to_double(value) }}
            ELSE {{ wfs.widened(value) }} END
{%- endmacro %}

{# The same for a `cut` beside its `feature`, if that is a float32 and the cut is one of its values. #}
{% macro cut_as_written(job, cut) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set names = [] -%}
    {%- for column in job.columns if wfs.is_float32(column.sql_type) -%}
        {%- do names.append(column.name) -%}
    {%- endfor -%}
    {%- if not names %}{{ return(cut) }}{% endif -%}
    {%- set narrowed = wfs.cast_to('CASE WHEN abs(%s) < 3.4e38 THEN %s END' % (cut, cut), 'float') -%}
    CASE WHEN {{ '' if job.long else wfs.is_among('feature', names) ~ ' AND ' -}}
        {{ wfs.to_double(narrowed) }} = {{ cut }}
        THEN {{ wfs.widened(narrowed) }} ELSE {{ cut }} END
{%- endmacro %}

{# The commonest spelling of each of a collated column's `most` largest levels. #}
{% macro commonest_spellings_query(relation, name, rules, most) -%}
{%- set wfs = warehouse_fs -%}
WITH wfs_spellings AS (
    SELECT {{ wfs.folded(wfs.quote(name), []) }} AS spelling, count(*) AS spelt_rows
    FROM {{ relation }}
    WHERE {{ wfs.quote(name) }} IS NOT NULL
    GROUP BY 1
),
wfs_ranked AS (
    SELECT spelling, sum(spelt_rows) OVER (PARTITION BY form) AS level_rows,
        row_number() OVER (PARTITION BY form ORDER BY spelt_rows DESC, spelling ASC) AS place
    FROM (SELECT *, {{ wfs.folded('spelling', rules) }} AS form FROM wfs_spellings) AS formed
)
SELECT spelling FROM wfs_ranked WHERE place = 1 ORDER BY level_rows DESC, spelling ASC LIMIT {{ most }}
{%- endmacro %}
