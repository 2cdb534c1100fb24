{# Drift's periods: their order, and the baseline that the others are compared with and numbers are cut on. #}

{# Steps to `wfs_periods`, with a row for each `period`: its `period_rank`, `period_rows` and `is_baseline`.
   A long table has these for each feature (its `owner`), since its features need not start together. #}
{% macro period_steps(job) -%}
{%- set wfs = warehouse_fs -%}
{%- set segment = job.segments[0] -%}
{%- set stub_ratio, own = 10, 'PARTITION BY owner' -%}
{%- set ends = (job.baseline | string).split('..') if job.baseline is not none else [] -%}
{%- set label_order = ['spelt_number', 'year_number', 'month_number', 'first_figure', 'second_figure']
    if segment.type == 'text' else [] -%}
wfs_period_rows AS (
    SELECT {{ 'feature' if job.long else "''" }} AS owner, segment1 AS period,
        {{ wfs.to_double(wfs.count_rows(job)) }} AS period_rows,
        {{ wfs.as_level('segment1', 'date' if segment.kind == 'temporal' else segment.type) }} AS label
    FROM (
    {{ wfs.source_rows(wfs.revised(job, columns=[])) }}
    ) AS dated
    WHERE segment1 IS NOT NULL
    GROUP BY {{ 'feature, ' if job.long else '' }}segment1
),
{%- if segment.type == 'text' %}
{{ wfs.label_order_steps('wfs_period_labels', 'wfs_period_rows') }},
{%- endif %}
wfs_period_ranks AS (
    SELECT owner, period, label, period_rows,
        row_number() OVER ({{ own }} ORDER BY {{ wfs.leading(label_order) }}period) AS period_rank,
        -- A stub has few rows, or far fewer than the others.
        period_rows * {{ stub_ratio }} >= avg(period_rows) OVER ({{ own }})
            AND (period_rows >= {{ wfs.fewest_period_rows() }} OR max(period_rows) OVER ({{ own }})
                < {{ wfs.fewest_period_rows() }}) AS is_full
    FROM {{ 'wfs_period_labels' if segment.type == 'text' else 'wfs_period_rows' }}
),
wfs_period_ends AS (
    SELECT owner, period, label, period_rows, period_rank,
        min(CASE WHEN {{ wfs.is_period(job, ends[0]) if ends else 'is_full' }} THEN period_rank END)
            OVER ({{ own }}) AS first_rank,
        {{ 'max' if ends else 'min' }}(CASE WHEN {{ wfs.is_period(job, ends[-1]) if ends else 'is_full' }}
            THEN period_rank END) OVER ({{ own }}) AS last_rank
    FROM wfs_period_ranks
),
wfs_periods AS (
    SELECT owner, period, label, period_rows, period_rank,
        {{ wfs.cast_to('coalesce(period_rank BETWEEN first_rank AND last_rank, false)', 'boolean') }}
            AS is_baseline
    FROM wfs_period_ends
    {%- if ends and not job.survey %}
    WHERE {{ wfs.require('first_rank <= last_rank',
        'The baseline is not a period, or a run of periods, of the table.') }}
    {%- endif %}
)
{%- endmacro %}

{% macro periods_query(job) -%}
WITH
{{ warehouse_fs.period_steps(job) }}
SELECT * FROM wfs_periods
{%- endmacro %}

{# The periods of all features together, in order, from a relation that holds `wfs_periods`. #}
{% macro period_labels_query(periods) -%}
SELECT label, max(period_rows) AS period_rows,
    count(CASE WHEN is_baseline THEN 1 END) * 2 > count(*) AS is_baseline
FROM {{ periods }}
GROUP BY label
ORDER BY max(period_rank), label
{%- endmacro %}

{# Joins each row of `c` to its period `p`, and so leaves out the rows that have none. #}
{% macro join_periods(job, left='c') -%}
    JOIN {{ job.periods }} p
        ON {{ left }}.segment1 = p.period{{ ' AND %s.feature = p.owner' % left if job.long else '' }}
{%- endmacro %}

{# Whether a period is the one that the user wrote. Dates take any day of the period, a month or a year. #}
{% macro is_period(job, written) %}
    {%- set wfs, written = warehouse_fs, written | trim -%}
    {%- if job.segments[0].kind != 'temporal' -%}
        {{ return('lower(label) = lower(%s)' % wfs.text(written)) }}
    {%- elif modules.re.fullmatch('[0-9]{4}-[0-9]{2}-[0-9]{2}', written) -%}
        {{ return('period = ' ~ wfs.period_start("CAST('%s' AS date)" % written, job.period)) }}
    {%- endif -%}
    {{ return('substr(label, 1, %d) = %s' % (written | length + 1, wfs.text(written ~ '-'))) }}
{% endmacro %}

{# The step that adds what orders periods of text: the number that a label spells, or else its year, its
   month's name and its other figures, as in "Jan-2024", "Q3 2023" or "week 9". Levels that were declared in
   an order other than the alphabet's keep that. #}
{% macro label_order_steps(name, periods) -%}
{%- set wfs = warehouse_fs -%}
{%- set months = 'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|'
    ~ 'sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?' -%}
{%- set year, own = '(^|[^0-9])((?:19|20)[0-9][0-9])([^0-9]|$)', 'PARTITION BY owner' -%}
{%- set short_year = "^(?:%s|q[1-4]|h[12])[-' ]([0-9][0-9])$" % months -%}
{%- set figures = {
    'spelt_number': 'label',
    'year_number': 'concat(%s, %s)'
        % (wfs.extracted('lower(label)', year, 2), wfs.extracted('lower(label)', short_year, 1)),
    'first_figure': wfs.extracted('rest', '([0-9]+)', 1),
    'second_figure': wfs.extracted('rest', '[0-9]+[^0-9]+([0-9]+)', 1),
} -%}
{{ name }}_parts AS (
    SELECT owner, period, label, period_rows, {{ wfs.without_matches('label', year) }} AS rest,
        substr({{ wfs.extracted('lower(label)', '(^|[^a-z])(%s)([^a-z]|$)' % months, 2) }}, 1, 3)
            AS month_name,
        rank() OVER ({{ own }} ORDER BY period) <> rank() OVER ({{ own }} ORDER BY label) AS is_out_of_place
    FROM {{ periods }}
),
{{ name }} AS (
    SELECT owner, period, label, period_rows,
        {%- set is_free = 'count(CASE WHEN is_out_of_place THEN 1 END) OVER (%s) = 0' % own %}
        {%- for figure, text in figures.items() %}
        coalesce(CASE WHEN {{ is_free }}
            THEN {{ wfs.parsed(text) }} END, 0) AS {{ figure }},
        {%- endfor %}
        CASE WHEN {{ is_free }} AND month_name <> ''
            THEN {{ wfs.position_of("'jan feb mar apr may jun jul aug sep oct nov dec'", 'month_name') }}
            ELSE 0 END AS month_number
    FROM {{ name }}_parts
)
{%- endmacro %}
