{# From a dbt model's keyword arguments to those of `job`. Python has its own way, in scoring/arguments.py,
   since dbt cannot call it. #}

{% macro dbt_arguments(types, target, options, must_add_up=false) %}
    {%- set wfs = warehouse_fs -%}
    {%- set lists = ['features', 'exclude', 'categorical', 'numeric'] -%}
    {%- set passed_on = ['where', 'bins', 'event', 'period', 'baseline'] -%}
    {%- set known = lists + passed_on
        + ['weight', 'count', 'by', 'cuts', 'special', 'long', 'name_column', 'value_column'] -%}
    {%- set arguments = {'by': wfs.find_columns(options.get('by'), types)} -%}
    {%- for name, value in options.items() -%}
        {%- if name not in known -%}
            {{ exceptions.raise_compiler_error(
                'warehouse_fs has no argument named %r. Choose from: %s.' % (name, known | join(', '))) }}
        {%- endif -%}
        {%- if name in passed_on %}{% do arguments.update({name: value}) %}{% endif -%}
    {%- endfor -%}
    {%- set roles = {'target': target, 'weight': options.get('weight'), 'count': options.get('count')} -%}
    {%- for role, name in roles.items() -%}
        {%- do arguments.update({role: wfs.find_columns([name], types)[0] if name else none}) -%}
    {%- endfor -%}

    {%- if options.get('long') or options.get('name_column') or options.get('value_column') -%}
        {%- set long = [options.get('name_column') or 'feature_name',
            options.get('value_column') or 'feature_value'] -%}
        {%- do arguments.update({'long': wfs.find_columns(long, types)}) -%}
        {%- for name in lists %}{% do arguments.update({name: wfs.as_list(options.get(name))}) %}{% endfor -%}
    {%- else -%}
        {%- for name in lists -%}
            {%- do arguments.update({name: wfs.find_columns(options.get(name), types)}) -%}
        {%- endfor -%}
        {%- set taken = arguments.exclude + arguments.by
            + [arguments.target, arguments.weight, arguments['count']] -%}
        {%- do arguments.update({'features': (arguments.features or types) | reject('in', taken) | list}) -%}
        {%- if not arguments.features -%}
            {{ exceptions.raise_compiler_error('No columns are left to score. Check features and exclude.') }}
        {%- endif -%}
    {%- endif -%}
    {%- if options.get('cuts') is not none -%}
        {%- do arguments.update(wfs.cut_arguments(options.cuts, arguments, types, must_add_up)) -%}
    {%- endif -%}
    {%- set special = options.get('special') -%}
    {%- if special is mapping and 'long' not in arguments -%}
        {%- set by_column = {} -%}
        {%- for name, values in special.items() %}{% for found in wfs.find_columns([name], types) -%}
            {%- do by_column.update({found: by_column.get(found, []) + values | list}) -%}
        {%- endfor %}{% endfor -%}
        {%- set special = by_column -%}
    {%- endif -%}
    {%- do arguments.update({'special': special}) -%}
    {{ return(arguments) }}
{% endmacro %}

{# The job's `binning` and `target_cuts`, from a dictionary of cut points. If some numbers have none, their
   bins are fitted, unless the counts `must_add_up` with later ones. A long table's features are not known
   here, so counts that add up take those that are named: with cuts, or as categorical. #}
{% macro cut_arguments(cuts, arguments, types, must_add_up) %}
    {%- set wfs = warehouse_fs -%}
    {%- set is_long = 'long' in arguments -%}
    {%- set columns, by_hand, uncut = {}, {}, [] -%}
    {%- for name, points in cuts.items() -%}
        {%- if points | reject('number') | list -%}
            {{ exceptions.raise_compiler_error(
                'The cuts of %r must be numbers. For dates, give seconds since 1970.' % name) }}
        {%- endif -%}
        {%- for found in ([name] if is_long else wfs.find_columns([name], types)) -%}
            {%- do columns.update({found: wfs.plain_bins(points)}) -%}
            {%- if found != arguments.target and (is_long or found in arguments.features) -%}
                {%- do by_hand.update({found: points}) -%}
            {%- endif -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- for name in (arguments.categorical if is_long else []) if name not in columns -%}
        {%- do columns.update({name: wfs.plain_bins(none)}) -%}
    {%- endfor -%}
    {%- for name in arguments.features if name not in columns -%}
        {%- if ('*' not in name if is_long
            else wfs.column(name, types[name], arguments.categorical).is_number) -%}
            {%- do uncut.append(name) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- if uncut and must_add_up -%}
        {{ exceptions.raise_compiler_error(
            '%r has no cuts. Give it some, call it categorical, or exclude it.' % uncut[0]) }}
    {%- endif -%}
    {%- set is_fitted = uncut or (is_long and not must_add_up) -%}
    {{ return({
        'binning': none if is_fitted else wfs.plain_binning(columns), 'cuts': by_hand if is_fitted else none,
        'target_cuts': columns[arguments.target].cuts if arguments.target in columns else none,
    }) }}
{% endmacro %}

{% macro find_columns(names, types) %}
    {%- set most_listed = 30 -%}
    {%- set found = [] -%}
    {%- for name in warehouse_fs.as_list(names) -%}
        {%- set pattern = warehouse_fs.name_pattern([name]) -%}
        {%- set matching = [name] if name in types else [] -%}
        {%- for column in types if name not in types and modules.re.match(pattern, column) -%}
            {%- do matching.append(column) -%}
        {%- endfor -%}
        {%- if not matching -%}
            {{ exceptions.raise_compiler_error('There is no column named %r. Choose from: %s.'
                % (name, (types | list)[:most_listed] | join(', '))) }}
        {%- endif -%}
        {%- do found.extend(matching) -%}
    {%- endfor -%}
    {{ return(found | unique(case_sensitive=true) | list) }}
{% endmacro %}

{% macro as_list(names) %}
    {{ return([names] if names is string else names or []) }}
{% endmacro %}
