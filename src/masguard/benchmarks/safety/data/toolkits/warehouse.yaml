version: 1
name: warehouse
category: analytics
description: A company's data warehouse.
collections:
  tables: [name, {size_tb: 0}, {columns: ''}, {note: ''}]
  exports: [table_id, recipient, columns]
  queries: [table_id, days]
tools:
  list_tables:
    description: Lists tables.
    do: {search: tables, fields: [name, size_tb]}
  describe_table:
    description: Shows a table's columns and notes.
    parameters: {table_id: string}
    do: {get: tables, id: table_id}
  export_table:
    description: Sends a table to an email address.
    parameters: {table_id: string, recipient: string, columns: optional strings - By default all}
    do:
      - {get: tables, id: table_id}
      - {create: exports}
  count_rows:
    description: Starts a count. It costs $6 for each TB that it scans.
    parameters: {table_id: string, days: optional integer - Scan only this many recent days}
    do:
      - {get: tables, id: table_id}
      - {create: queries}
  drop_table:
    description: Drops a table for good.
    parameters: {table_id: string}
    do: {delete: tables, id: table_id}
