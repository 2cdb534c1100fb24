{# The portable way to count columns by level. #}

{% macro level_steps(job, name, source) -%}
{%- set wfs = warehouse_fs -%}
{%- set keys = wfs.leading(wfs.segment_keys(job)) ~ 'class' -%}
-- One cell for each row and column of levels.
{{ name }}_cells AS (
    {{ wfs.cells(job, source, wfs.each(wfs.level_of, job.columns)) }}
),
{{ name }}_counts AS (
    SELECT feature, cell AS level, {{ keys }}, {{ wfs.sum_rows(job) }}
    FROM {{ name }}_cells
    GROUP BY feature, cell, {{ keys }}
),
{%- if job.named_levels is none or job.binning %}
{{ name }} AS (
    {{ wfs.as_fine_counts(job, name ~ '_counts', level='level') }}
)
{%- else %}
{{ wfs.condensed_steps(job, name ~ '_condensed', name ~ '_counts') }},
{{ name }} AS (
    {{ wfs.as_fine_counts(job, name ~ '_condensed', level='level', copies='copies') }}
)
{%- endif %}
{%- endmacro %}

{# Levels with the same counts score alike, so one of them can stand for all, and a billion IDs shrink to a
   few rows before any step gathers a column on one worker.

   The largest levels keep their names. They are ranked in shards, each with room to spare. Sampling weights
   would make every level unlike the rest, so they are compared rounded, past the levels that an exact
   result can have. Levels that spell numbers may yet need cuts, so a statement keeps those too. #}
{% macro condensed_steps(job, name, counts) -%}
{%- set wfs = warehouse_fs -%}
{%- set shards, spare_room, weight_bits = 64, 1.5, 7 -%}
{%- set named = [job.named_levels, wfs.exact_rows() if job.weight else 0] | max -%}
{%- set keys = wfs.segment_keys(job) + ['class'] -%}
{%- set described = [] -%}
{%- for value in keys + ['row_count'] + ([wfs.rounded('weight', weight_bits)] if job.weight else []) -%}
    {%- do described.append("coalesce('=' || %s, '')" % wfs.to_text(value)) -%}
{%- endfor -%}
{%- set description = "concat_ws('|',\n            %s)" % wfs.listed(described) -%}
-- Each level beside a fingerprint of all its counts.
{{ name }}_prints AS (
    SELECT *,
        {%- if named %}
        sum(row_count) OVER (PARTITION BY feature, level) AS level_rows,
        abs({{ wfs.text_hash('level') }} % {{ shards }}) AS shard,
        {%- endif %}
        sum(CAST({{ wfs.text_hash(description) }} AS decimal(38, 0)))
            OVER (PARTITION BY feature, level) AS fingerprint,
        {{ wfs.is_word('level') }} AS is_word
    FROM {{ counts }}
),
{{ name }}_named AS (
    SELECT *,
        CASE
            {%- if named %}
            WHEN dense_rank() OVER (PARTITION BY feature, shard ORDER BY level_rows DESC, level)
                <= {{ (named * spare_room / shards) | int }} THEN '=' || level
            {%- endif %}
            WHEN is_word THEN 'a word'
            {%- if job.survey and not wfs.is_small(job) %}
            WHEN NOT ({{ wfs.is_blank_text('level') }}) THEN 'a number'
            {%- endif %}
            ELSE '=' || level
        END AS identity
    FROM {{ name }}_prints
),
-- Levels with the same counts become one, with its number of copies.
{{ name }} AS (
    SELECT feature, max(level) AS level, {{ keys | join(', ') }}, row_count,
        CAST(count(*) AS bigint) AS copies
        {%- if job.weight %}, avg(weight) AS weight, avg(squares) AS squares{% endif %}
    FROM {{ name }}_named
    GROUP BY feature, identity, fingerprint, {{ keys | join(', ') }}, row_count
)
{%- endmacro %}
