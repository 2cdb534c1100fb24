{# Target-specific features: the rows that train them, and saved trees as CASE expressions. #}

{# A column as the trees read it, in training and ever after: a level or a double. #}
{% macro tree_input(name, column) %}
    {%- set read = warehouse_fs.as_level if column.kind == 'categorical' else warehouse_fs.as_number -%}
    {{ return(read(warehouse_fs.quote(name), column.type)) }}
{% endmacro %}

{% macro has_a_target(targets) -%}
    {%- for name, column in targets.items() -%}
        {{ ' OR ' if not loop.first }}({{ warehouse_fs.tree_input(name, column) }}) IS NOT NULL
    {%- endfor -%}
{%- endmacro %}

{% macro count_training_rows(relation, targets) -%}
    SELECT count(*) AS total, count(CASE WHEN has_target THEN 1 END) AS labelled
    FROM ({{ warehouse_fs.renamed({'has_target': '(%s)' % warehouse_fs.has_a_target(targets)}, relation) }})
        AS tested
{%- endmacro %}

{# The columns, by position. Given `targets`, only the rows that have one. #}
{% macro training_rows(relation, columns, targets=none) -%}
    {%- set wfs, values = warehouse_fs, {} -%}
    {%- for name, column in columns.items() -%}
        {%- do values.update({'wfs_input_%d' % loop.index0: wfs.tree_input(name, column)}) -%}
    {%- endfor -%}
    {{ wfs.renamed(values, relation, [wfs.has_a_target(targets)] if targets else []) }}
{%- endmacro %}

{% macro training_sample(relation, columns, targets, share, seed) -%}
    {%- set wfs = warehouse_fs -%}
    {%- set names = wfs.numbered('wfs_input_', columns | length) -%}
    {{ wfs.sample_rows(wfs.training_rows(relation, columns, targets), names, share, seed) }}
{%- endmacro %}

{# One test of a tree. A NULL fails it, and so takes the ELSE, unless the test names NULL. #}
{% macro tree_test(node, value) %}
    {%- if 'at_most' in node -%}
        {%- set or_null = ' OR ' ~ value ~ ' IS NULL' if node.or_null else '' -%}
        {{ return(value ~ ' <= ' ~ warehouse_fs.number(node.at_most) ~ or_null) }}
    {%- endif -%}
    {{ return(value ~ (' IS NULL' if node.equals is none else ' = ' ~ warehouse_fs.text(node.equals))) }}
{% endmacro %}

{# A tree's output. Its chain of `no` branches is one CASE, so only a `yes` branch nests. #}
{% macro tree_case(node, values, indent) %}
    {%- if node is not mapping %}{{ return(warehouse_fs.number(node)) }}{% endif -%}
    {{ return('CASE' ~ warehouse_fs.tree_branches(node, values, indent ~ '  ') ~ ' END') }}
{% endmacro %}

{% macro tree_branches(node, values, indent) %}
    {%- if node is not mapping -%}
        {{ return('\n' ~ indent ~ 'ELSE ' ~ warehouse_fs.number(node)) }}
    {%- endif -%}
    {{ return('\n' ~ indent ~ 'WHEN ' ~ warehouse_fs.tree_test(node, values[node.column])
        ~ ' THEN ' ~ warehouse_fs.tree_case(node.yes, values, indent)
        ~ warehouse_fs.tree_branches(node.no, values, indent)) }}
{% endmacro %}

{# A feature's value. With `own_target`, the row's target is taken out of its leaf's mean. #}
{% macro feature_value(feature, values) -%}
    {%- set wfs, indent = warehouse_fs, '    ' -%}
    {%- set mean = wfs.tree_case(feature.tree, values, indent) -%}
    {{ mean }}
    {%- if 'own_target' in feature %}
    - coalesce(({{ values[feature.target] }} - {{ wfs.number(feature.own_target.centre) }} - {{ mean }})
    * {{ wfs.tree_case(feature.own_target.share, values, indent) }}, 0)
    {%- endif -%}
{%- endmacro %}

{# The columns in `keep`, then the features.
   `inputs` maps the trees' names to {name, type, kind} in `relation`. #}
{% macro features_query(relation, inputs, features, keep) -%}
{%- set longest_spelling = 40 -%}
{%- set kept, values, read = warehouse_fs.each(warehouse_fs.quote, keep), {}, [] -%}
{%- for name, column in inputs.items() -%}
    {#- The number and a plain spelling keep an alias readable, unique and safe on every engine. -#}
    {%- set spelling = modules.re.sub('[^a-z0-9]+', '_', name | lower)[:longest_spelling] -%}
    {%- set alias = 'wfs_%d_%s' % (loop.index, spelling) -%}
    {%- do values.update({name: alias}) -%}
    {%- do read.append(warehouse_fs.tree_input(column.name, column) ~ ' AS ' ~ alias) -%}
{%- endfor -%}
-- Each column as the trees read it: a double or a level.
WITH tree_inputs AS (
    SELECT
        {{ (kept + read or ['1 AS one']) | join(',\n        ') }}
    FROM {{ relation }}
)
-- One feature per tree: how far its leaf's mean is from the target's. 0 is no opinion.
{%- if 'own_target' in features[0] %}
-- Each row's own target is left out, so this is only for the rows that trained the features.
{%- else %}
-- Not for the rows that trained the features, whose own targets are in them: see --left-out.
{%- endif %}
SELECT
    {%- for column in kept %}
    {{ column }},
    {%- endfor %}
    {%- for feature in features %}
    {{ warehouse_fs.feature_value(feature, values) }} AS {{ warehouse_fs.quote(feature.name) }}
        {{- ',' if not loop.last }}
    {%- endfor %}
FROM tree_inputs
{%- endmacro %}
