{# Which of two classes is the event. #}

{# Steps to `name`: the columns `keep` of `relation`, which include `class`, and `is_event`. That is NULL
   unless there are two classes. The event is the one named; else true, yes, or 1 beside 0 or -1; else the
   rarer class; else the later one. `among` is the window in which to look for the classes. #}
{% macro event_steps(name, relation, keep, weight, event=none, among='') -%}
{%- set wfs = warehouse_fs -%}
{%- set over = 'OVER (' ~ among ~ ')' -%}
-- Of two classes, which is the event.
{{ name }}_labels AS (
    SELECT {{ wfs.listed(keep) }},
        min(class) {{ over }} AS first_class, max(class) {{ over }} AS last_class
    FROM {{ relation }}
),
{{ name }} AS (
    SELECT {{ wfs.listed(keep) }},
        CASE
            WHEN class IS NULL OR first_class = last_class THEN NULL
            WHEN count(CASE WHEN class <> first_class AND class <> last_class THEN 1 END) {{ over }} > 0
                THEN NULL
            {%- if event is not none %}
            {%- set label = wfs.text(event | lower if event is boolean else event) %}
            {%- set is_known = 'lower(%s) IN (lower(first_class), lower(last_class))' % label %}
            WHEN first_class = {{ label }} OR last_class = {{ label }} THEN class = {{ label }}
            ELSE {{ wfs.require(is_known, 'The event is not one of the two classes of the target.') }}
                AND lower(class) = lower({{ label }})
            {%- else %}
            WHEN lower(last_class) IN ('true', 'yes') THEN class = last_class
            WHEN last_class = '1' AND first_class IN ('0', '-1') THEN class = last_class
            WHEN lower(first_class) IN ('true', 'yes') THEN class = first_class
            WHEN sum(CASE WHEN class = first_class THEN {{ weight }} END) {{ over }}
                * {{ wfs.number(1 + 1e-12) }}
                < sum(CASE WHEN class = last_class THEN {{ weight }} END) {{ over }} THEN class = first_class
            ELSE class = last_class
            {%- endif %}
        END AS is_event
    FROM {{ name }}_labels
)
{%- endmacro %}

{# The same for a job's counts. Where the table has been surveyed, the event is known. #}
{% macro job_event_steps(job, name, relation, keep, weight, among='') -%}
{%- set wfs = warehouse_fs -%}
{%- if job.survey is none -%}
{{ wfs.event_steps(name, relation, keep, weight, job.event, among) }}
{%- else -%}
{{ name }} AS (
    SELECT {{ wfs.listed(keep) }},
        {{ wfs.cast_to('NULL', 'boolean') if job.event is none else 'class = ' ~ wfs.text(job.event) }}
            AS is_event
    FROM {{ relation }}
)
{%- endif -%}
{%- endmacro %}

{# The event among two classes, given as (label, weight). #}
{% macro event_query(classes) -%}
{%- set wfs = warehouse_fs -%}
{%- set rows = [] -%}
{%- for label, weight in classes %}{% do rows.append([wfs.text(label), wfs.number(weight)]) %}{% endfor -%}
WITH wfs_classes AS ({{ wfs.literal_rows(['class', 'weight'], rows) }}),
{{ wfs.event_steps('wfs_events', 'wfs_classes', ['class', 'weight'], 'weight') }}
SELECT class FROM wfs_events WHERE is_event
{%- endmacro %}
