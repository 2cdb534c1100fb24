{# Rules from `job.binning`: bins that were saved, set by hand, or fitted by Python. See fitted.sql. #}

{# A long table's features are only known through their bins. #}
{% macro binned_features(job) %}
    {{ return(job.binning.columns | list if job.long else job.columns | map(attribute='name') | list) }}
{% endmacro %}

{% macro given_bins(job, feature) %}
    {{ return(job.binning.columns.get(feature, warehouse_fs.plain_bins(none))) }}
{% endmacro %}

{% macro cuts_array(cuts) %}
    {{ return(warehouse_fs.number_array((cuts or []) | sort + ['inf'])) }}
{% endmacro %}

{# The most bins that any of a job's numbers can have. #}
{% macro most_places(job) %}
    {%- set by_hand = job.cuts.values() | map('length') | list -%}
    {%- if not job.binning %}{{ return((by_hand + [2 * job.bins - 2]) | max + 1) }}{% endif -%}
    {%- set sizes = job.binning.columns.values() | map(attribute='cuts') | select | map('length') | list -%}
    {{ return((sizes + [2 * job.bins - 2 if warehouse_fs.bins_target(job) else 0]) | max + 1) }}
{% endmacro %}

{# Steps to `wfs_ruled`: each of the fine counts beside its feature's rule. Where a feature lists its
   levels, any other level becomes (other). #}
{% macro given_steps(job, fine) -%}
{%- set wfs = warehouse_fs -%}
{%- set nothing_found = {'key_values': none, 'tail_cuts': [none], 'has_codes': false} -%}
{%- set rules, listed, grouped = [], [], [] -%}
{%- for feature in wfs.binned_features(job) -%}
    {%- set bins = wfs.given_bins(job, feature) -%}
    {%- set found = job.binning.findings.get(feature, nothing_found) -%}
    {%- do rules.append([
        wfs.text(feature), bins.cuts is not none, wfs.cuts_array(bins.cuts),
        wfs.to_bigint('NULL' if found.key_values is none else found.key_values),
        wfs.number_array(found.tail_cuts), found.has_codes]) -%}
    {%- if bins.levels is not none %}{% do listed.append(feature) %}{% endif -%}
    {%- if bins.groups %}{% do grouped.append(feature) %}{% endif -%}
{%- endfor -%}
{#- A long table may have no feature left to fit, and a list of rows cannot be empty. -#}
{%- set rules = rules or [[wfs.text(''), false, wfs.cuts_array(none), wfs.to_bigint('NULL'),
    wfs.number_array([none]), false]] -%}
{%- set columns = wfs.ruled_columns(job) -%}
{{ wfs.parsed_step(job, 'wfs_parsed', fine) }},
-- How to bin each feature.
wfs_given AS (
    {{ wfs.literal_rows(['feature'] + wfs.rule_columns(), rules) }}
),
{{ 'wfs_unlisted' if listed else 'wfs_ruled' }} AS (
    SELECT {{ wfs.broadcast('r') }}c.{{ columns | join(', c.') }},
        r.{{ wfs.rule_columns() | join(', r.') }}
    FROM wfs_parsed c
    JOIN wfs_given r ON c.feature = r.feature
)
{%- if listed %},
{{ wfs.listed_level_steps(job, 'wfs_ungrouped' if grouped else 'wfs_ruled', listed, 'wfs_unlisted') }}
{%- endif %}
{%- if grouped %},
{{ wfs.grouped_level_steps(job, 'wfs_ruled', grouped, 'wfs_ungrouped') }}
{%- endif %}
{%- endmacro %}

{% macro listed_level_steps(job, name, features, ruled) -%}
{%- set wfs = warehouse_fs -%}
{%- set rows, flags = [], [] -%}
{%- for feature in features -%}
    {%- set levels = wfs.given_bins(job, feature).levels -%}
    {%- do rows.append([wfs.text(feature), wfs.text_array(levels)]) -%}
    {%- for flag in wfs.flags_among(levels) %}{% do flags.append((feature, flag)) %}{% endfor -%}
{%- endfor -%}
-- The levels that were saved.
wfs_levels AS (
    SELECT feature, {{ wfs.nullable('level') }} AS level FROM (
    {{ wfs.unnested('(%s) AS saved' % wfs.literal_rows(['feature', 'levels'], rows),
        'levels', 'level', ['feature']) }}
    ) AS listed
),
wfs_respelt AS (
    SELECT *,
        {%- if flags %}
        CASE
            {%- for feature, flag in flags %}
            WHEN feature = {{ wfs.text(feature) }} AND lower(level) = '{{ flag | lower }}' THEN '{{ flag }}'
            {%- endfor %}
            ELSE level
        END AS spelling
        {%- else %} level AS spelling{% endif %}
    FROM {{ ruled }}
),
{{ name }} AS (
    SELECT {{ wfs.broadcast('s') }}c.{{ wfs.ruled_columns(job) | reject('eq', 'level') | join(', c.') }},
        c.{{ wfs.rule_columns() | join(', c.') }},
        CASE WHEN s.level IS NULL AND c.level IS NOT NULL AND {{ wfs.is_among('c.feature', features) }}
            AND NOT (c.is_numeric AND (c.highest IS NOT NULL OR {{ wfs.is_blank_text('c.level') }}))
            THEN '{{ wfs.other_level() }}' ELSE c.spelling END AS level
    FROM wfs_respelt c
    LEFT JOIN wfs_levels s ON c.feature = s.feature AND c.spelling = s.level
)
{%- endmacro %}

{# Steps to `name`, in which each level of `features` has its group's label. Its copies join it there. #}
{% macro grouped_level_steps(job, name, features, ruled) -%}
{%- set wfs, rows = warehouse_fs, [] -%}
{%- for feature in features %}{% for label, levels in wfs.given_bins(job, feature).groups.items() -%}
    {%- do rows.append([wfs.text(feature), wfs.to_text(wfs.text(label)), wfs.text_array(levels)]) -%}
{%- endfor %}{% endfor -%}
{%- set amounts = ['row_count', 'weight', 'squares'] -%}
{%- set kept = wfs.ruled_columns(job) | reject('in', amounts + ['level', 'copies']) | list -%}
wfs_groups AS (
    {{ wfs.unnested('(%s) AS saved' % wfs.literal_rows(['feature', 'label', 'levels'], rows),
        'levels', 'level', ['feature', 'label']) }}
),
{{ name }} AS (
    SELECT {{ wfs.broadcast('g') }}c.{{ (kept + wfs.rule_columns()) | join(', c.') }},
        {%- for amount in amounts %}
        CASE WHEN g.label IS NULL THEN c.{{ amount }} ELSE c.copies * c.{{ amount }} END AS {{ amount }},
        {%- endfor %}
        CASE WHEN g.label IS NULL THEN c.copies ELSE 1 END AS copies, coalesce(g.label, c.level) AS level
    FROM {{ ruled }} c
    LEFT JOIN wfs_groups g ON c.feature = g.feature AND c.level = g.level
)
{%- endmacro %}

{# The same bins, with each listed level on its own. #}
{% macro ungrouped(binning) %}
    {%- set columns = {} -%}
    {%- for name, bins in binning.columns.items() -%}
        {%- do columns.update({name: dict(warehouse_fs.plain_bins(bins.cuts), levels=bins.levels)}) -%}
    {%- endfor -%}
    {{ return(warehouse_fs.plain_binning(columns)) }}
{% endmacro %}

{# A flag is True in one file and true in the next, so it takes the spelling that was saved. These are the
   levels that spell true, false, yes or no, unless another spells it too. #}
{% macro flags_among(levels) %}
    {%- set lowered, flags = levels | map('lower') | list, [] -%}
    {%- for flag in ['true', 'false', 'yes', 'no'] if lowered.count(flag) == 1 -%}
        {%- do flags.append(levels[lowered.index(flag)]) -%}
    {%- endfor -%}
    {{ return(flags) }}
{% endmacro %}
