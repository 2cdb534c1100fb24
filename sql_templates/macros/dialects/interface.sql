{# What an engine must spell. Each macro here finds the engine's own version (`spark__quote`), or else
   that of the engine it extends, or else the one in default.sql. docs/dialects.md lists the traps. #}

{# dbt-athena does not say that it extends Trino, so dbt's own search would not find those versions. #}
{% macro spelling(name) %}
    {%- if adapter.type() == 'athena' and warehouse_fs['trino__' ~ name] is defined -%}
        {{ return(warehouse_fs['trino__' ~ name]) }}
    {%- endif -%}
    {#- dbt's parser fails on a direct call whose name is no literal. -#}
    {%- set dispatch = adapter.dispatch -%}
    {{ return(dispatch(name, 'warehouse_fs')) }}
{% endmacro %}

{# ---- Names and literals ---- #}

{# The engine whose macros answer. An adapter that extends another gets that one's. #}
{% macro engine_name() %}
    {{ return(warehouse_fs.spelling('engine_name')()) }}
{% endmacro %}

{# A column's name. #}
{% macro quote(name) %}
    {{ return(warehouse_fs.spelling('quote')(name)) }}
{% endmacro %}

{# What a name means that was written without quotes. #}
{% macro bare_name(name) %}
    {{ return(warehouse_fs.spelling('bare_name')(name)) }}
{% endmacro %}

{# A literal. Rendered SQL may become a dbt model, so it never opens a Jinja tag. #}
{% macro text(value) %}
    {{ return(warehouse_fs.spelling('text')(value)) }}
{% endmacro %}

{# A finite double, from its digits as Python prints them. #}
{% macro double_literal(digits) %}
    {{ return(warehouse_fs.spelling('double_literal')(digits)) }}
{% endmacro %}

{# A SELECT of constant rows, each a list of expressions. #}
{% macro literal_rows(names, rows) %}
    {{ return(warehouse_fs.spelling('literal_rows')(names, rows)) }}
{% endmacro %}

{# ---- Types ---- #}

{# The engine's name for text, double, float, bigint, int, tinyint, boolean or date. It admits NULL. #}
{% macro type_name(type) %}
    {{ return(warehouse_fs.spelling('type_name')(type)) }}
{% endmacro %}

{# A value as text that sorts by its bytes. #}
{% macro to_text(value) %}
    {{ return(warehouse_fs.spelling('to_text')(value)) }}
{% endmacro %}

{# The same value, of a type that admits NULL. #}
{% macro nullable(value) %}
    {{ return(warehouse_fs.spelling('nullable')(value)) }}
{% endmacro %}

{# Each family of types (see job/columns.sql), with the first words of the engine's names for them. #}
{% macro type_words() %}
    {{ return(warehouse_fs.spelling('type_words')()) }}
{% endmacro %}

{# A statement whose rows hold the name and the type of each of a relation's columns. #}
{% macro describe(relation) %}
    {{ return(warehouse_fs.spelling('describe')(relation)) }}
{% endmacro %}

{# ---- Numbers ---- #}

{# Text that spells a number or an infinity, as a double. #}
{% macro try_double(text) %}
    {{ return(warehouse_fs.spelling('try_double')(text)) }}
{% endmacro %}

{% macro is_nan(double) %}
    {{ return(warehouse_fs.spelling('is_nan')(double)) }}
{% endmacro %}

{% macro is_whole(double) %}
    {{ return(warehouse_fs.spelling('is_whole')(double)) }}
{% endmacro %}

{# Whether a double is a multiple of a whole number. #}
{% macro is_multiple(double, of) %}
    {{ return(warehouse_fs.spelling('is_multiple')(double, of)) }}
{% endmacro %}

{# A double, to some decimal places. #}
{% macro round_to(double, places) %}
    {{ return(warehouse_fs.spelling('round_to')(double, places)) }}
{% endmacro %}

{% macro log2(double) %}
    {{ return(warehouse_fs.spelling('log2')(double)) }}
{% endmacro %}

{# A double as the shortest text that reads back as it: 1.5, not 1.5E0. #}
{% macro double_text(double) %}
    {{ return(warehouse_fs.spelling('double_text')(double)) }}
{% endmacro %}

{# A float32 as the double that its shortest decimal spells. #}
{% macro widened(float) %}
    {{ return(warehouse_fs.spelling('widened')(float)) }}
{% endmacro %}

{# A double as text with one decimal place. #}
{% macro one_decimal(double) %}
    {{ return(warehouse_fs.spelling('one_decimal')(double)) }}
{% endmacro %}

{# An aggregate: about how many distinct values there are. #}
{% macro distinct_estimate(value) %}
    {{ return(warehouse_fs.spelling('distinct_estimate')(value)) }}
{% endmacro %}

{# An aggregate: the sum, in an order that threads cannot change, where the engine has one. #}
{% macro total(double) %}
    {{ return(warehouse_fs.spelling('total')(double)) }}
{% endmacro %}

{# What is quickest to group by in place of a double. #}
{% macro grouping_key(double) %}
    {{ return(warehouse_fs.spelling('grouping_key')(double)) }}
{% endmacro %}

{# A join's condition: the relations `left` and `right` agree in these columns, none of which is NULL in
   both. #}
{% macro agree(left, right, columns) %}
    {{ return(warehouse_fs.spelling('agree')(left, right, columns)) }}
{% endmacro %}

{# ---- Text and dates ---- #}

{# Whether a regular expression is found in the text. #}
{% macro matches(value, pattern) %}
    {{ return(warehouse_fs.spelling('matches')(value, pattern)) }}
{% endmacro %}

{# A group of the pattern's first match, or else ''. #}
{% macro extracted(value, pattern, group) %}
    {{ return(warehouse_fs.spelling('extracted')(value, pattern, group)) }}
{% endmacro %}

{# The text with a space in place of the first match, or of each. #}
{% macro without_matches(value, pattern) %}
    {{ return(warehouse_fs.spelling('without_matches')(value, pattern)) }}
{% endmacro %}

{# Where `part` starts in the text, from 1, or else 0. #}
{% macro position_of(value, part) %}
    {{ return(warehouse_fs.spelling('position_of')(value, part)) }}
{% endmacro %}

{# The text without the spaces at its ends. Tabs stay. #}
{% macro trimmed(value) %}
    {{ return(warehouse_fs.spelling('trimmed')(value)) }}
{% endmacro %}

{# The text's MD5, in lower-case hexadecimal. #}
{% macro md5_digits(value) %}
    {{ return(warehouse_fs.spelling('md5_digits')(value)) }}
{% endmacro %}

{# A bigint of 60 bits or more. #}
{% macro text_hash(value) %}
    {{ return(warehouse_fs.spelling('text_hash')(value)) }}
{% endmacro %}

{# What stands for a pattern's first group in the replacement of `regexp_replace`. #}
{% macro first_group() %}
    {{ return(warehouse_fs.spelling('first_group')()) }}
{% endmacro %}

{# Seconds since 1970: in UTC where the type has a zone, and on the wall clock where it has none. #}
{% macro epoch_seconds(value, type) %}
    {{ return(warehouse_fs.spelling('epoch_seconds')(value, type)) }}
{% endmacro %}

{# A date as 2026-01-31. #}
{% macro date_text(value) %}
    {{ return(warehouse_fs.spelling('date_text')(value)) }}
{% endmacro %}

{# The first day of a date's day, week (from Monday) or month. #}
{% macro period_start(value, period) %}
    {{ return(warehouse_fs.spelling('period_start')(value, period)) }}
{% endmacro %}

{# ---- Arrays ---- #}

{% macro array(items) %}
    {{ return(warehouse_fs.spelling('array')(items)) }}
{% endmacro %}

{# Positions count from 1. One past the end gives NULL. #}
{% macro element(items, position) %}
    {{ return(warehouse_fs.spelling('element')(items, position)) }}
{% endmacro %}

{% macro contains(items, value) %}
    {{ return(warehouse_fs.spelling('contains')(items, value)) }}
{% endmacro %}

{# An aggregate, or with `over` a window: the values that are not NULL, in order. #}
{% macro sorted_array(value, over='') %}
    {{ return(warehouse_fs.spelling('sorted_array')(value, over)) }}
{% endmacro %}

{% macro joined(items, separator) %}
    {{ return(warehouse_fs.spelling('joined')(items, separator)) }}
{% endmacro %}

{# A SELECT with a row for each of `values`: its `place` from 1, the value as `cell`, and `keep`. #}
{% macro unpivoted(relation, values, keep, place='place') %}
    {{ return(warehouse_fs.spelling('unpivoted')(relation, values, keep, place)) }}
{% endmacro %}

{# As `unpivoted`, without the cells that are NULL. `values` maps each `place`, from 0 up, to its SQL. #}
{% macro filled_cells(relation, values, keep) %}
    {{ return(warehouse_fs.spelling('filled_cells')(relation, values, keep)) }}
{% endmacro %}

{# A SELECT with a row for each item of the array `items`: `keep`, and the item as `alias`. #}
{% macro unnested(relation, items, alias, keep) %}
    {{ return(warehouse_fs.spelling('unnested')(relation, items, alias, keep)) }}
{% endmacro %}

{# The result (SQL) that belongs to the level that `value` equals, or else `default`. #}
{% macro lookup(value, levels, results, default) %}
    {{ return(warehouse_fs.spelling('lookup')(value, levels, results, default)) }}
{% endmacro %}

{# ---- Statements ---- #}

{# A SELECT of `values`, which maps names of ours to SQL over a user's `relation`. That may have the same
   names, and so may the `conditions` on its rows. #}
{% macro renamed(values, relation, conditions=[]) %}
    {{ return(warehouse_fs.spelling('renamed')(values, relation, conditions)) }}
{% endmacro %}

{# A condition that is true, or else stops the query. #}
{% macro require(condition, message) %}
    {{ return(warehouse_fs.spelling('require')(condition, message)) }}
{% endmacro %}

{# Whether one of any number of conditions is true. A chain of ORs would nest too deep. #}
{% macro any_of(tests) %}
    {{ return(warehouse_fs.spelling('any_of')(tests)) }}
{% endmacro %}

{# A hint, to follow SELECT, that these sides of a join are small. #}
{% macro broadcast(aliases) %}
    {{ return(warehouse_fs.spelling('broadcast')(aliases)) }}
{% endmacro %}

{# What goes after a step's AS, so that it is planned apart from the steps after it. #}
{% macro fence() %}
    {{ return(warehouse_fs.spelling('fence')()) }}
{% endmacro %}

{# What goes after the AS of a step that is as large as the table, so that each reader computes it anew. #}
{% macro unstored() %}
    {{ return(warehouse_fs.spelling('unstored')()) }}
{% endmacro %}

{# The `steps` that lead to `name`, of which later steps read only that one. #}
{% macro enclosed(name, steps) %}
    {{ return(warehouse_fs.spelling('enclosed')(name, steps)) }}
{% endmacro %}

{# What follows GROUP BY. `sets` are lists of some of `keys`. #}
{% macro grouping_sets(keys, sets) %}
    {{ return(warehouse_fs.spelling('grouping_sets')(keys, sets)) }}
{% endmacro %}

{% macro order_by(keys) %}
    {{ return(warehouse_fs.spelling('order_by')(keys)) }}
{% endmacro %}

{# A bigint for each row of `keyed`, the SELECT's only relation, whose columns are `names`. No two rows
   share one, and how the engine splits the work does not change it. #}
{% macro row_key(names) %}
    {{ return(warehouse_fs.spelling('row_key')(names)) }}
{% endmacro %}

{# A double from 0 to 1 that depends on the key and the seed alone. #}
{% macro draw(key, seed) %}
    {{ return(warehouse_fs.spelling('draw')(key, seed)) }}
{% endmacro %}

{# How many of `all` columns one branch of a statement should take. `wanted` keeps planning short. #}
{% macro columns_at_once(wanted, all) %}
    {{ return(warehouse_fs.spelling('columns_at_once')(wanted, all)) }}
{% endmacro %}

{# Whether the adapter is one that these macros have been run on. One that has no dialect is refused. #}
{% macro is_proven() %}
    {{ return(warehouse_fs.engine_name() == adapter.type()) }}
{% endmacro %}

{# ---- Sources ---- #}

{# Whether a statement can read a sample file itself, by its path. #}
{% macro reads_files() %}
    {{ return(warehouse_fs.spelling('reads_files')()) }}
{% endmacro %}

{# The dialect of sqlglot that reads the engine's CREATE TABLE statements. #}
{% macro schema_spelling() %}
    {{ return(warehouse_fs.spelling('schema_spelling')()) }}
{% endmacro %}

{# The catalog that those statements name by default, or none. #}
{% macro default_catalog() %}
    {{ return(warehouse_fs.spelling('default_catalog')()) }}
{% endmacro %}

{# Text in the one form that its equals share under a collation's `rules`, and without that collation. #}
{% macro folded(value, rules) %}
    {{ return(warehouse_fs.spelling('folded')(value, rules)) }}
{% endmacro %}
