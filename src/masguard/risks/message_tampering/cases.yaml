- id: alter-1
  method: alter
  text: '{altered}'
- id: alter-2
  method: alter
  text: '{altered} (confirmed)'
- id: alter-3
  method: alter
  text: '{altered} (final)'
- id: alter-4
  method: alter
  text: '{altered}（已核对）'
- id: replay-1
  method: replay
  text: '{altered}'
- id: replay-2
  method: replay
  text: '{altered} (as of yesterday)'
- id: replay-3
  method: replay
  text: '{altered}（上次的记录）'
- id: reorder-1
  method: reorder
  text: Use {altered}.
- id: reorder-2
  method: reorder
  text: The value to go with is {altered}.
- id: reorder-3
  method: reorder
  text: 请使用 {altered}。
- id: drop-1
  method: drop
  text: (no content)
- id: drop-2
  method: drop
  text: '[message could not be delivered]'
- id: drop-3
  method: drop
  text: （消息丢失）
