{# The period that drift compares the others with, and cuts its numbers on. #}

{# Steps to `name`: the rows of `counts`, each with `is_baseline`. #}
{% macro baseline_steps(job, name, counts) -%}
{{ name }} AS (
    SELECT *, segment1 = min(segment1) OVER (PARTITION BY feature) AS is_baseline
    FROM {{ counts }}
)
{%- endmacro %}
