{# Special values: numbers that are codes, such as -9, and get a bin each.

   While it is counted, each is replaced by a stand-in: a power of two far beyond real data. No rounding moves
   that, or puts another number in its bucket, so an engine's way to count need know little of them. #}

{% macro special_prefix() %}special {% endmacro %}

{% macro most_special() %}{{ return(100) }}{% endmacro %}

{# A job's `special`, from a list for all features or a dictionary of lists. #}
{% macro special_values(given) %}
    {%- set wfs = warehouse_fs -%}
    {%- set lists = given.values() | map('list') | sum(start=[]) if given is mapping else given or [] -%}
    {%- set values, special = lists | select('number') | map('float') | unique | sort, [] -%}
    {%- if lists is string or lists | reject('number') | list or values | length > wfs.most_special() -%}
        {{ exceptions.raise_compiler_error(
            'Special values must be a list of numbers, with at most %d in all.' % wfs.most_special()) }}
    {%- endif -%}
    {%- for value in values -%}
        {%- set features = [] -%}
        {%- for name in (given if given is mapping else []) if value in given[name] -%}
            {%- do features.append(name) -%}
        {%- endfor -%}
        {%- do special.append({'value': value, 'features': features or none,
            'stand_in': wfs.first_stand_in() * 2 ** loop.index0}) -%}
    {%- endfor -%}
    {{ return(special) }}
{% endmacro %}

{% macro first_stand_in() %}{{ return(2.0 ** 800) }}{% endmacro %}

{# Those of a job's special values that are a feature's, which then need no condition on it. #}
{% macro column_special(special, feature) %}
    {%- set own = [] -%}
    {%- for one in special if one.features is none or feature in one.features -%}
        {%- do own.append(dict(one, features=none)) -%}
    {%- endfor -%}
    {{ return(own) }}
{% endmacro %}

{# The name of a special value's bin. #}
{% macro special_label(value) %}
    {{ return(warehouse_fs.special_prefix() ~ modules.re.sub('[.]0$', '', (value + 0.0) | string)) }}
{% endmacro %}

{# A condition on a row of counts. A word among numbers holds no digit, so it cannot pass for one. #}
{% macro is_special_bin() -%}
    {%- set prefix = warehouse_fs.special_prefix() -%}
    (kind = 'numeric' AND substr(bin, 1, {{ prefix | length }}) = '{{ prefix }}'
                AND {{ warehouse_fs.matches('bin', '[0-9]') }})
{%- endmacro %}

{# Whether a column's `double` is a special value. A float32 holds the nearest that it can. #}
{% macro equals_special(double, value, sql_type) -%}
    {%- set wfs, literal = warehouse_fs, warehouse_fs.number(value) -%}
    {{ double }} = {{ wfs.to_double(wfs.cast_to(literal, 'float')) if wfs.is_float32(sql_type) else literal }}
{%- endmacro %}

{# A column's `double`, with its stand-ins. In a long table they depend on the row's `feature`. #}
{% macro with_stand_ins(double, column) -%}
    {%- set wfs = warehouse_fs -%}
    CASE
            {%- for one in column.special %}
            WHEN {{ wfs.equals_special(double, one.value, column.sql_type) }}
                {{- ' AND ' ~ wfs.is_among('feature', one.features) if one.features else '' }}
                THEN {{ wfs.number(one.stand_in) }}
            {%- endfor %}
            ELSE {{ double }} END
{%- endmacro %}

{% macro is_stand_in(job, number) -%}
    coalesce({{ number }} BETWEEN {{ warehouse_fs.number(job.special[0].stand_in) }}
        AND {{ warehouse_fs.number(job.special[-1].stand_in) }}, false)
{%- endmacro %}

{# Given cuts, and more that leave each of a column's stand-ins alone in a bin. #}
{% macro cuts_for_counting(column, cuts) %}
    {%- set extra = [] -%}
    {%- for one in column.special %}{% do extra.extend([one.stand_in * 0.99, one.stand_in]) %}{% endfor -%}
    {{ return((cuts | list + extra) | sort) }}
{% endmacro %}

{# The label of a row of the fine counts `c`, if it holds a special value: as a stand-in, as the text that
   `spelt` it, or under that label already. #}
{% macro special_of_count(job) -%}
    {%- set wfs = warehouse_fs -%}
    CASE
            {%- for one in job.special %}
            {%- set label = wfs.text(wfs.special_label(one.value)) %}
            WHEN c.highest = {{ wfs.number(one.stand_in) }} OR level = {{ label }}
                {%- if wfs.has_text(job) %}
                OR (spelt = {{ wfs.number(one.value) }}
                    {{- ' AND ' ~ wfs.is_among('c.feature', one.features) if one.features else '' }})
                {%- endif %} THEN {{ label }}
            {%- endfor %}
        END
{%- endmacro %}

{# For a note that proposes special values: the few lowest and highest buckets of some features. #}
{% macro end_values_query(job, fine, features, most) -%}
WITH
{{ warehouse_fs.parsed_step(job, 'wfs_parsed', fine) }},
wfs_values AS (
    SELECT feature, max(highest) AS number, sum(row_count) AS value_rows,
        row_number() OVER (PARTITION BY feature ORDER BY max(highest)) AS place,
        count(*) OVER (PARTITION BY feature) AS places
    FROM wfs_parsed
    WHERE bucket IS NOT NULL AND {{ warehouse_fs.is_among('feature', features) }}
    GROUP BY feature, bucket
)
SELECT feature, number, CAST(value_rows AS bigint) AS value_rows, places
FROM wfs_values
WHERE place <= {{ most }} OR place > places - {{ most }}
ORDER BY feature, number
{%- endmacro %}
