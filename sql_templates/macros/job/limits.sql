{# The figures that several macros, or the macros and Python, must agree on. #}

{% macro version() %}0.1.0{% endmacro %}

{% macro most_bins() %}{{ return(256) }}{% endmacro %}

{% macro most_classes() %}{{ return(1000) }}{% endmacro %}

{# A numeric target with more values is binned. #}
{% macro most_numeric_classes() %}{{ return(20) }}{% endmacro %}

{# How many of a column's levels `bins` lists. The rest are pooled. #}
{% macro most_levels() %}{{ return(10000) }}{% endmacro %}

{% macro other_level() %}(other){% endmacro %}

{# Up to this many rows, cut points are exact. #}
{% macro exact_rows() %}{{ return(50000) }}{% endmacro %}

{# A period with fewer rows is not judged. #}
{% macro fewest_period_rows() %}{{ return(100) }}{% endmacro %}

{# A bin needs this many rows for its being of one class to mean anything. #}
{% macro fewest_pure_rows() %}{{ return(30) }}{% endmacro %}
