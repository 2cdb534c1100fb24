{# What an engine must spell. Each macro here finds the engine's own version (`spark__quote`), or else
   that of the engine it extends, or else the one in default.sql. docs/engines.md lists the traps. #}

{# ---- Names and literals ---- #}

{# The engine whose macros answer. An adapter that extends another gets that one's. #}
{% macro engine_name() %}
    {{ return(adapter.dispatch('engine_name', 'warehouse_fs')()) }}
{% endmacro %}

{# A column's name. #}
{% macro quote(name) %}
    {{ return(adapter.dispatch('quote', 'warehouse_fs')(name)) }}
{% endmacro %}

{# A literal. Rendered SQL may become a dbt model, so it never opens a Jinja tag. #}
{% macro text(value) %}
    {{ return(adapter.dispatch('text', 'warehouse_fs')(value)) }}
{% endmacro %}

{# A finite double, from its digits as Python prints them. #}
{% macro double_literal(digits) %}
    {{ return(adapter.dispatch('double_literal', 'warehouse_fs')(digits)) }}
{% endmacro %}

{# A SELECT of constant rows, each a list of expressions. #}
{% macro literal_rows(names, rows) %}
    {{ return(adapter.dispatch('literal_rows', 'warehouse_fs')(names, rows)) }}
{% endmacro %}

{# ---- Types ---- #}

{% macro text_type() %}
    {{ return(adapter.dispatch('text_type', 'warehouse_fs')()) }}
{% endmacro %}

{% macro double_type() %}
    {{ return(adapter.dispatch('double_type', 'warehouse_fs')()) }}
{% endmacro %}

{# Each family of types (see job/columns.sql), with the first words of the engine's names for them. #}
{% macro type_words() %}
    {{ return(adapter.dispatch('type_words', 'warehouse_fs')()) }}
{% endmacro %}

{# A statement whose rows hold the name and the type of each of a relation's columns. #}
{% macro describe(relation) %}
    {{ return(adapter.dispatch('describe', 'warehouse_fs')(relation)) }}
{% endmacro %}

{# ---- Numbers ---- #}

{# Text that spells a number or an infinity, as a double. #}
{% macro try_double(text) %}
    {{ return(adapter.dispatch('try_double', 'warehouse_fs')(text)) }}
{% endmacro %}

{% macro is_nan(double) %}
    {{ return(adapter.dispatch('is_nan', 'warehouse_fs')(double)) }}
{% endmacro %}

{% macro is_whole(double) %}
    {{ return(adapter.dispatch('is_whole', 'warehouse_fs')(double)) }}
{% endmacro %}

{# An aggregate: the sum, in an order that threads cannot change, where the engine has one. #}
{% macro total(double) %}
    {{ return(adapter.dispatch('total', 'warehouse_fs')(double)) }}
{% endmacro %}

{# What is quickest to group by in place of a double. #}
{% macro grouping_key(double) %}
    {{ return(adapter.dispatch('grouping_key', 'warehouse_fs')(double)) }}
{% endmacro %}

{# A join's condition: the relations `left` and `right` agree in these columns, none of which is NULL in
   both. #}
{% macro agree(left, right, columns) %}
    {{ return(adapter.dispatch('agree', 'warehouse_fs')(left, right, columns)) }}
{% endmacro %}

{# ---- Text and dates ---- #}

{# Whether a regular expression is found in the text. #}
{% macro matches(value, pattern) %}
    {{ return(adapter.dispatch('matches', 'warehouse_fs')(value, pattern)) }}
{% endmacro %}

{# A bigint of 60 bits or more. #}
{% macro text_hash(value) %}
    {{ return(adapter.dispatch('text_hash', 'warehouse_fs')(value)) }}
{% endmacro %}

{# What stands for a pattern's first group in the replacement of `regexp_replace`. #}
{% macro first_group() %}
    {{ return(adapter.dispatch('first_group', 'warehouse_fs')()) }}
{% endmacro %}

{# Seconds since 1970: in UTC where the type has a zone, and on the wall clock where it has none. #}
{% macro epoch_seconds(value, type) %}
    {{ return(adapter.dispatch('epoch_seconds', 'warehouse_fs')(value, type)) }}
{% endmacro %}

{# The first day of a date's day, week (from Monday) or month. #}
{% macro period_start(value, period) %}
    {{ return(adapter.dispatch('period_start', 'warehouse_fs')(value, period)) }}
{% endmacro %}

{# ---- Arrays ---- #}

{% macro array(items) %}
    {{ return(adapter.dispatch('array', 'warehouse_fs')(items)) }}
{% endmacro %}

{# Positions count from 1. One past the end gives NULL. #}
{% macro element(items, position) %}
    {{ return(adapter.dispatch('element', 'warehouse_fs')(items, position)) }}
{% endmacro %}

{# An aggregate, or with `over` a window: the values that are not NULL, in order. #}
{% macro sorted_array(value, over='') %}
    {{ return(adapter.dispatch('sorted_array', 'warehouse_fs')(value, over)) }}
{% endmacro %}

{% macro joined(items, separator) %}
    {{ return(adapter.dispatch('joined', 'warehouse_fs')(items, separator)) }}
{% endmacro %}

{# A SELECT with a row for each of `values`: its `place` from 1, the value as `cell`, and `keep`. #}
{% macro unpivoted(relation, values, keep, place='place') %}
    {{ return(adapter.dispatch('unpivoted', 'warehouse_fs')(relation, values, keep, place)) }}
{% endmacro %}

{# A SELECT with a row for each item of the array `items`: `keep`, and the item as `alias`. #}
{% macro unnested(relation, items, alias, keep) %}
    {{ return(adapter.dispatch('unnested', 'warehouse_fs')(relation, items, alias, keep)) }}
{% endmacro %}

{# The result (SQL) that belongs to the level that `value` equals, or else `default`. #}
{% macro lookup(value, levels, results, default) %}
    {{ return(adapter.dispatch('lookup', 'warehouse_fs')(value, levels, results, default)) }}
{% endmacro %}

{# ---- Statements ---- #}

{# A condition that is true, or else stops the query. #}
{% macro require(condition, message) %}
    {{ return(adapter.dispatch('require', 'warehouse_fs')(condition, message)) }}
{% endmacro %}

{# A hint, to follow SELECT, that these sides of a join are small. #}
{% macro broadcast(aliases) %}
    {{ return(adapter.dispatch('broadcast', 'warehouse_fs')(aliases)) }}
{% endmacro %}

{# What goes after a step's AS, so that it is planned apart from the steps after it. #}
{% macro fence() %}
    {{ return(adapter.dispatch('fence', 'warehouse_fs')()) }}
{% endmacro %}

{# The `steps` that lead to `name`, of which later steps read only that one. #}
{% macro enclosed(name, steps) %}
    {{ return(adapter.dispatch('enclosed', 'warehouse_fs')(name, steps)) }}
{% endmacro %}

{# What follows GROUP BY. `sets` are lists of some of `keys`. #}
{% macro grouping_sets(keys, sets) %}
    {{ return(adapter.dispatch('grouping_sets', 'warehouse_fs')(keys, sets)) }}
{% endmacro %}

{% macro order_by(keys) %}
    {{ return(adapter.dispatch('order_by', 'warehouse_fs')(keys)) }}
{% endmacro %}

{# A bigint for each row of `keyed`, the SELECT's only relation. No two rows share one, and how
   the engine splits the work does not change it. #}
{% macro row_key() %}
    {{ return(adapter.dispatch('row_key', 'warehouse_fs')()) }}
{% endmacro %}

{# A double from 0 to 1 that depends on the key and the seed alone. #}
{% macro draw(key, seed) %}
    {{ return(adapter.dispatch('draw', 'warehouse_fs')(key, seed)) }}
{% endmacro %}

{# How many of `all` columns one branch of a statement should take. `wanted` keeps planning short. #}
{% macro columns_at_once(wanted, all) %}
    {{ return(adapter.dispatch('columns_at_once', 'warehouse_fs')(wanted, all)) }}
{% endmacro %}

{# Stops on an adapter that has no dialect, and warns on one that only inherits its parent's. #}
{% macro check_adapter() %}
    {%- set engine = warehouse_fs.engine_name() -%}
    {%- if execute and engine != adapter.type() -%}
        {%- do exceptions.warn('warehouse_fs has been run on %s but not on %s, which gets the same SQL.'
            % (engine, adapter.type())) -%}
    {%- endif -%}
{% endmacro %}

{# ---- Sources ---- #}

{# Whether a statement can read a sample file itself, by its path. #}
{% macro reads_files() %}
    {{ return(adapter.dispatch('reads_files', 'warehouse_fs')()) }}
{% endmacro %}

{# The dialect of sqlglot that reads the engine's CREATE TABLE statements. #}
{% macro schema_spelling() %}
    {{ return(adapter.dispatch('schema_spelling', 'warehouse_fs')()) }}
{% endmacro %}

{# The catalog that those statements name by default, or none. #}
{% macro default_catalog() %}
    {{ return(adapter.dispatch('default_catalog', 'warehouse_fs')()) }}
{% endmacro %}

{# Text in the one form that its equals share under a collation's `rules`, and without that collation. #}
{% macro folded(value, rules) %}
    {{ return(adapter.dispatch('folded', 'warehouse_fs')(value, rules)) }}
{% endmacro %}
