{# What the binners that go by the target read from the fine counts. These run in the local engine. #}

{# Each bucket's weight in each class. #}
{% macro class_weights_query(job, fine) -%}
WITH
{{ warehouse_fs.parsed_step(job, 'wfs_parsed', fine) }}
SELECT feature, bucket, class, min(lowest) AS lowest, max(highest) AS highest,
    sum(weight) AS weight, sum(squares) AS squares
FROM wfs_parsed
WHERE bucket IS NOT NULL AND class IS NOT NULL
GROUP BY feature, bucket, class
ORDER BY feature, bucket, class
{%- endmacro %}

{# For the job's own engine: the mean and the mean square of a numeric target in each of its classes. #}
{% macro class_moments_query(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set outcome = wfs.revised(job.target, alias='x1', is_number=true) -%}
{%- set weight = 'weight' if job.weight else 'row_count' if job.count else none -%}
{%- set times, total = weight ~ ' * ' if weight else '', 'sum(%s)' % weight if weight else 'count(*)' -%}
{%- set too_large = wfs.number(1e100) -%}
SELECT {{ wfs.class_label(job) }} AS class, mean, mean_square
FROM (
    SELECT class, sum({{ times }}outcome) / {{ total }} AS mean,
        sum({{ times }}outcome * outcome) / {{ total }} AS mean_square
    FROM (
        SELECT class{{ wfs.trailing([weight] | select) }},
            greatest(least({{ wfs.double_of(outcome) }}, {{ too_large }}), -{{ too_large }}) AS outcome
        FROM ({{ wfs.source_rows(wfs.revised(job, columns=[outcome], segments=[])) }}) AS scored
    ) AS outcomes
    GROUP BY class
) AS moments
{%- endmacro %}

{# Steps to `wfs_outcomes`: the fine counts, each with its class's `mean` and `mean_square`, and the totals of
   its feature. `evidence` is how many independent rows a unit of weight is worth. #}
{% macro outcome_steps(job, fine) -%}
{%- set wfs, rows = warehouse_fs, [] -%}
{%- for label, (mean, mean_square) in job.merging.outcomes.items() -%}
    {%- do rows.append([wfs.text(label), wfs.number(mean), wfs.number(mean_square)]) -%}
{%- endfor -%}
{{ wfs.parsed_step(job, 'wfs_parsed', fine) }},
wfs_outcomes AS (
    SELECT * FROM wfs_parsed
    JOIN ({{ wfs.literal_rows(['class', 'mean', 'mean_square'], rows) }}) USING (class)
),
wfs_totals AS (
    SELECT feature, sum(copies * weight) AS all_weight, sum(copies * weight * mean) AS all_outcome,
        sum(copies * row_count) AS all_rows, all_outcome / all_weight AS overall,
        (sum(copies * weight * mean_square) - all_outcome * overall) / (sum(copies * squares * mean_square)
            - overall * (2 * sum(copies * squares * mean) - overall * sum(copies * squares))) AS evidence
    FROM wfs_outcomes
    GROUP BY feature
)
{%- endmacro %}

{# The pieces that a feature's bins are merged from, in order. A number's pieces end at about `most`
   quantiles, and where an end bin first has the least size. The features in `levelled` have levels. #}
{% macro pieces_query(job, fine, levelled, most) -%}
{%- set wfs = warehouse_fs -%}
{%- set is_levelled = wfs.is_among('feature', levelled) if levelled else 'false' -%}
{%- set sums = 'sum(copies * weight) AS weight, sum(copies * weight * mean) AS outcome,\n'
    ~ '        sum(copies * weight * mean_square) AS square' -%}
{%- set before = 'OVER (PARTITION BY feature ORDER BY number ROWS UNBOUNDED PRECEDING)' -%}
WITH
{{ wfs.outcome_steps(job, fine) }},
wfs_values AS (
    SELECT feature, max(highest) AS number, sum(cut_rows) AS value_rows, {{ sums }}
    FROM wfs_outcomes
    WHERE bucket IS NOT NULL AND NOT {{ is_levelled }}
    GROUP BY feature, bucket
),
{{ wfs.cut_steps('wfs_cuts', 'wfs_values', most, ['weight', 'outcome', 'square']) }},
wfs_running AS (
    SELECT *, sum(weight) {{ before }} AS below, sum(weight) OVER (PARTITION BY feature) - below AS above,
        lead(weight) OVER (PARTITION BY feature ORDER BY number) AS next_weight,
        all_weight * {{ wfs.number(job.merging.min_bin) }} AS least_weight,
        cut IS NOT NULL OR (below >= least_weight AND below - weight < least_weight)
            OR (above >= least_weight AND above - next_weight < least_weight) AS is_end
    FROM wfs_cuts JOIN wfs_totals USING (feature)
),
wfs_pieces AS (
    SELECT feature, NULL AS level, max(number) AS number, sum(value_rows) AS row_count,
        sum(weight) AS weight, sum(outcome) AS outcome, sum(square) AS square
    FROM (SELECT *, count_if(is_end) {{ before }} - is_end::int AS piece FROM wfs_running)
    GROUP BY feature, piece
    UNION ALL
    SELECT feature, CASE WHEN copies > 1 THEN '{{ wfs.other_level() }}' ELSE named END, NULL,
        sum(copies * row_count), {{ sums }}
    FROM (SELECT *, coalesce(level, {{ wfs.as_level('highest', 'float') }}) AS named FROM wfs_outcomes)
    WHERE named IS NOT NULL AND {{ is_levelled }}
    GROUP BY ALL
)
SELECT feature, level, number, row_count::double AS row_count, weight, outcome, square,
    all_weight, all_outcome, all_rows::double AS all_rows, evidence
FROM wfs_pieces JOIN wfs_totals USING (feature)
ORDER BY feature, number, level
{%- endmacro %}
