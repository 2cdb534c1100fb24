{# How strong a feature is: by its bins, or by a tail or its codes where the effect lives there. #}

{# Steps from `wfs_measures` to `wfs_strengths`, with one row per feature and value of `segments`:

   is_real       the evidence passes the bar for noise
   lives_in      NULL if in the bins; or else 'codes', or the name of a tail
   ranking_gain  the held-out gain there, in bits

   Every try has to pay for itself in evidence, which is counted in nats. Uneven weights let two heavy rows
   agree by chance, so they raise the bar. So does a cut that the target helped to choose. #}
{% macro strength_steps(segments, is_supervised) -%}
{%- set wfs = warehouse_fs -%}
{%- set least_evidence, codes_cost, tails_cost, class_cost = wfs.each(wfs.number, [4, 2, 3, 1.2]) -%}
{#- Finer bins often say a little more, so a try must say several times as much as the bins do. -#}
{%- set tails_lead, codes_lead = wfs.each(wfs.number, [1.5, 3]) -%}
{%- set feature = 'OVER (PARTITION BY %s)' % (['feature'] + segments) | join(', ') -%}
{%- set tails = wfs.tails() | map(attribute='name') | list -%}
{%- set uneven = 'ln(row_count / effective_rows)' -%}
wfs_tries AS (
    SELECT wfs_measures.*, effective_rows * ln(2) AS nats_per_bit,
        {{ wfs.levels() }} AS levels, row_count - missing AS present,
        {{ least_evidence }} + {{ least_evidence }} * {{ uneven }} AS bar,
        greatest({{ wfs.listed(tails) }}) AS best_tail,
        greatest({{ wfs.listed(tails) }}) * effective_rows
            - ({{ tails_cost }} + {{ class_cost }} * (classes - 2))
                * (1 + {{ least_evidence }} * {{ uneven }}) AS tail_evidence,
        coalesce(max(CASE WHEN is_code THEN held_out_gain END) {{ feature }}, 0)
            * effective_rows * ln(2) - {{ codes_cost }} AS code_evidence,
        {%- for name in ['repeated_bins', 'pure_repeated_bins'] %}
        max(CASE WHEN is_code THEN {{ name }} END) {{ feature }} AS {{ name | replace('bins', 'codes') }},
        {%- endfor %}
        held_out_gain * effective_rows * ln(2)
            {%- if is_supervised %}
            - CASE WHEN kind = 'categorical' THEN 0 ELSE ({{ wfs.levels() }} - 1) * ln(row_count) END
            {%- endif %} AS bin_evidence
    FROM wfs_measures
),
{%- set other = 'greatest(tail_evidence, code_evidence)' %}
{%- set is_elsewhere -%}
    {{ other }} >= bar AND (bin_evidence < bar
            OR greatest(tail_evidence / {{ tails_lead }}, code_evidence / {{ codes_lead }})
                > held_out_gain * nats_per_bit)
{%- endset %}
wfs_strengths AS (
    SELECT wfs_tries.*, classes > 1 AND greatest(bin_evidence, {{ other }}) >= bar AS is_real,
        CASE WHEN {{ is_elsewhere }}
            THEN CASE WHEN code_evidence > tail_evidence THEN 'codes'
                {%- for tail in tails %}
                WHEN {{ tail }} = best_tail THEN '{{ tail }}'
                {%- endfor %} END
        END AS lives_in,
        CASE WHEN {{ is_elsewhere }}
            THEN {{ other }} / nats_per_bit ELSE held_out_gain END AS ranking_gain
    FROM wfs_tries
    WHERE NOT is_code AND {{ wfs.require('classes <= %d' % wfs.most_classes(),
        'The target has too many classes. If it holds amounts, call it numeric.') }}
)
{%- endmacro %}

{# A feature's bins, less that of its missing values. #}
{% macro levels() -%}
    (bins - CASE WHEN missing > 0 THEN 1 ELSE 0 END)
{%- endmacro %}
