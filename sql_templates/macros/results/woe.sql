{# Weight of evidence, and how well it orders other rows. #}

{# `share` is a bin's share of the only class that it holds. Both classes get pseudo-rows at the base rate,
   as many as put half a row in the empty one, which is `half_row` of that class. So the sign is never
   wrong. #}
{% macro lone_woe(share, half_row) -%}
    ln(1 + ({{ share }}) / ({{ half_row }}))
{%- endmacro %}

{# From a bin's weight of events and of others, those of all bins, and the mean weight of a row. #}
{% macro woe(events, others, all_events, all_others, row) -%}
    {%- set event_share, other_share = events ~ ' / ' ~ all_events, others ~ ' / ' ~ all_others -%}
    CASE WHEN {{ all_events }} > 0 AND {{ all_others }} > 0 THEN CASE
            WHEN {{ others }} = 0
                THEN {{ warehouse_fs.lone_woe(event_share, '%s / 2 / %s' % (row, all_others)) }}
            WHEN {{ events }} = 0
                THEN -{{ warehouse_fs.lone_woe(other_share, '%s / 2 / %s' % (row, all_events)) }}
            ELSE ln({{ event_share }}) - ln({{ other_share }})
        END END
{%- endmacro %}

{# Steps to `name`: the columns `keep` of `counts`, with the `gini` of the rows that share `keys` when ordered
   by `woe`, and `gini_z`, the same in standard errors of chance. `is_event` is SQL.

   A row's score runs from -1 to 1 with its rank. Gini is the events' mean score less the others'. #}
{% macro gini_steps(name, counts, keys, keep, is_event='is_event') -%}
{%- set kept = warehouse_fs.listed(keep) -%}
{%- set all = 'PARTITION BY ' ~ keys | join(', ') -%}
{%- set weight = 'CASE WHEN (%s) IS NOT NULL THEN copies * weight END' % is_event -%}
{{ name }}_ranks AS (
    SELECT {{ kept }},
        (sum({{ weight }}) OVER ({{ all }} ORDER BY woe ASC)
            - sum({{ weight }}) OVER ({{ all }} ORDER BY woe DESC))
            / sum({{ weight }}) OVER ({{ all }}) AS rank_score,
        {%- for side, test in {'event': is_event, 'other': 'NOT (%s)' % is_event}.items() %}
        CASE WHEN {{ test }} THEN copies * weight END
            / sum(CASE WHEN {{ test }} THEN copies * weight END) OVER ({{ all }}) AS {{ side }}_share,
        {%- endfor %}
        {{ weight }}
            / sum({{ weight }}) OVER ({{ all }}) AS row_share
    FROM {{ counts }}
),
{{ name }}_sums AS (
    SELECT {{ kept }},
        {{ warehouse_fs.round_to('sum(event_share * rank_score) OVER (%s)\n            ' % all
            ~ '- sum(other_share * rank_score) OVER (%s)' % all, 12) }} AS gini,
        sum(row_share * rank_score * rank_score) OVER ({{ all }})
            * sum(pow(coalesce(event_share, other_share) / weight, 2) * squares / copies)
                OVER ({{ all }}) AS variance
    FROM {{ name }}_ranks
),
{{ name }} AS (
    SELECT {{ kept }}, gini, CASE WHEN variance > 1e-20 THEN gini / sqrt(variance) END AS gini_z
    FROM {{ name }}_sums
)
{%- endmacro %}
