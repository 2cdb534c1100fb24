SELECT * FROM {{ var('customers') }}
WHERE batch <= {{ var('batch') }}
