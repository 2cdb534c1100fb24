{# What the verdicts go by, besides the measures. Each macro adds columns to one step of measures.sql,
   in the order below. `p` is a part, and `t` a class's terms. #}

{% macro evidence_inputs() %}
    {{ return(['is_event', 'lowest', 'highest', 'key_values']
        + warehouse_fs.tails() | map(attribute='name') | list) }}
{% endmacro %}

{# The class to which nothing happened: the one that is not the event, or else the largest. #}
{% macro reference_class(keys) -%}
    coalesce(NOT is_event, class_weight = max(class_weight) OVER (PARTITION BY {{ keys }})) AS is_reference
{%- endmacro %}

{# A default is a bin in which that class is at all common. The other bins hold what was filled in. #}
{% macro bin_evidence(keys) -%}
    {%- set least_default_share = 0.03 -%}
    coalesce(max(CASE WHEN is_reference THEN own_share END) OVER (PARTITION BY {{ keys }}, bin), 0)
            >= {{ least_default_share }} AS is_default,
        bin_rows > 1 AND bin IS NOT NULL AS is_repeated
{%- endmacro %}

{% macro class_evidence() -%}
    {%- set wfs = warehouse_fs -%}
    max(prior) AS prior, max(all_weight) AS all_weight, max(CASE WHEN is_event THEN 1 ELSE 0 END) AS is_event,
        min(lowest) AS lowest, max(highest) AS highest, max(key_values) AS key_values,
        min(bin) AS first_level, max(bin) AS last_level,
        {%- for tail in wfs.tails() %}
        coalesce(sum({{ tail.name }}), 0) / max(p.all_weight) AS {{ tail.name }},
        {%- endfor %}
        sum(CASE WHEN is_default THEN 0 ELSE copies * weight END) / max(p.all_weight) AS filled,
        -- A bin that is a range holds two values or more.
        sum(CASE WHEN NOT is_default OR bin IS NULL THEN 0
            WHEN p.lowest < p.highest THEN 2 ELSE bin_share END) AS default_values,
        sum(CASE WHEN bin_rows >= {{ wfs.fewest_pure_rows() }} AND bin_classes = 1
            THEN copies * weight ELSE 0 END)
            / max(class_weight) AS pure_share,
        sum(CASE WHEN bin IS NOT NULL THEN bin_share * bin_rows * bin_rows ELSE 0 END) AS squared_rows,
        sum(CASE WHEN is_repeated THEN bin_share ELSE 0 END) AS repeated_bins,
        sum(CASE WHEN is_repeated AND bin_classes = 1 THEN bin_share ELSE 0 END) AS pure_repeated_bins
{%- endmacro %}

{# A class is filled in if it has more than its share of what is. #}
{% macro evidence_totals(keys) -%}
    {%- for tail in warehouse_fs.tails() -%}
    sum({{ tail.name }}) OVER (PARTITION BY {{ keys }}) AS all_{{ tail.name }},
        {% endfor -%}
    filled > prior * sum(filled) OVER (PARTITION BY {{ keys }}) AS is_filled
{%- endmacro %}

{# A tail's evidence is its gain in nats, as a split of the rows in two. #}
{% macro feature_evidence() -%}
    {%- set wfs = warehouse_fs -%}
    {%- for tail in wfs.tails() -%}
    {%- set all = 'all_' ~ tail.name -%}
    {{ wfs.round_to('sum(%s\n            + %s)' % (wfs.surprise(tail.name, all ~ ' * prior'),
        wfs.surprise('(prior - %s)' % tail.name, '(1 - %s) * prior' % all)), 13) }}
            AS {{ tail.name }},
        {% endfor -%}
    max(key_values) AS key_values, min(first_level) AS first_level, max(last_level) AS last_level,
        round(sum(default_values)) AS default_values, sum(filled) AS filled,
        sum(CASE WHEN is_filled THEN 0 ELSE t.filled END) AS exceptions,
        sum(CASE WHEN is_filled THEN prior ELSE 0 END) AS filled_prior,
        count(CASE WHEN is_filled THEN 1 END) AS filled_classes,
        max(CASE WHEN is_filled THEN is_event ELSE 0 END) = 1 AS fills_event,
        max(is_event * pure_share) AS pure_event_share,
            max(is_event * pure_share * t.row_count) AS pure_event_rows,
        sum(squared_rows) AS squared_rows,
        round(sum(repeated_bins)) AS repeated_bins, round(sum(pure_repeated_bins)) AS pure_repeated_bins,
        min(t.row_count - t.missing) >= {{ wfs.fewest_pure_rows() }}
            AND max(lowest) > min(highest) AS ranges_apart,
        min(lowest) < max(highest) AS has_range
{%- endmacro %}

{# One term of a divergence: a share, times the log of its ratio to the share expected. #}
{% macro surprise(share, expected) -%}
    CASE WHEN {{ share }} > 1e-15 AND {{ expected }} > 0
                THEN {{ share }} * ln({{ share }} / ({{ expected }})) ELSE {{ warehouse_fs.number(0) }} END
{%- endmacro %}
