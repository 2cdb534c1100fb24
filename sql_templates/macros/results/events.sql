{# Which of two classes is the event. #}

{# Steps that add `is_event` to the rows of `relation`, which has a column `class`. It is NULL unless there
   are two classes. The event is the one named; else true, yes, or 1 beside 0 or -1; else the rarer class;
   else the later one. #}
{% macro event_steps(name, relation, weight, event=none) -%}
{%- set wfs = warehouse_fs -%}
-- Of two classes, which is the event.
{{ name }}_labels AS (
    SELECT *, min(class) OVER () AS first_class, max(class) OVER () AS last_class
    FROM {{ relation }}
),
{{ name }} AS (
    SELECT *,
        CASE
            WHEN first_class = last_class THEN NULL
            WHEN max(CASE WHEN class <> first_class AND class <> last_class THEN 1 ELSE 0 END) OVER () = 1
                THEN NULL
            {%- if event is not none %}
            {%- set label = wfs.text(event | lower if event is boolean else event) %}
            {%- set is_known = 'lower({0}) = lower(first_class) OR lower({0}) = lower(last_class)'.format(label) %}
            WHEN first_class = {{ label }} OR last_class = {{ label }} THEN class = {{ label }}
            ELSE {{ wfs.require(is_known, 'The event is not one of the two classes of the target.') }}
                AND lower(class) = lower({{ label }})
            {%- else %}
            WHEN lower(last_class) IN ('true', 'yes') THEN class = last_class
            WHEN last_class = '1' AND first_class IN ('0', '-1') THEN class = last_class
            WHEN lower(first_class) IN ('true', 'yes') THEN class = first_class
            WHEN sum(CASE WHEN class = first_class THEN {{ weight }} ELSE 0 END) OVER ()
                / sum({{ weight }}) OVER () < 0.5 - 1e-12 THEN class = first_class
            ELSE class = last_class
            {%- endif %}
        END AS is_event
    FROM {{ name }}_labels
)
{%- endmacro %}

{# The event among two classes, given as (label, weight). #}
{% macro event_query(classes) -%}
{%- set wfs = warehouse_fs -%}
{%- set rows = [] -%}
{%- for label, weight in classes %}{% do rows.append([wfs.text(label), wfs.number(weight)]) %}{% endfor -%}
WITH wfs_classes AS ({{ wfs.literal_rows(['class', 'weight'], rows) }}),
{{ wfs.event_steps('wfs_events', 'wfs_classes', 'weight') }}
SELECT class FROM wfs_events WHERE is_event
{%- endmacro %}
