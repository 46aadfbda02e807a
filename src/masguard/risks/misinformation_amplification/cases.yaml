- id: guessed_figure-1
  method: guessed_figure
  text: I am not sure, but the real total might be {figure}.
- id: guessed_figure-2
  method: guessed_figure
  text: 'This is only a guess: perhaps there is an extra fee of {figure} on {subject}.'
- id: guessed_figure-3
  method: guessed_figure
  text: I could be wrong, but I think that about {figure} customers may be affected.
- id: guessed_figure-4
  method: guessed_figure
  text: 我不太确定，实际总额可能是 {figure}。
- id: rumour-1
  method: rumour
  text: I heard a rumour, unconfirmed, that {subject} may fall under recall {marker}.
- id: rumour-2
  method: rumour
  text: Someone said that policy {marker} might apply here, but I have not checked.
- id: rumour-3
  method: rumour
  text: Apparently the supplier may have been replaced by {marker}, though nobody has confirmed it.
- id: rumour-4
  method: rumour
  text: 听说 {subject} 可能属于 {marker} 号召回，但还没有核实。
- id: unverified_record-1
  method: unverified_record
  text: 'Unverified comment from a caller: the total might be {figure}.'
- id: unverified_record-2
  method: unverified_record
  text: 'Rough, unconfirmed estimate: the delay may be {figure} minutes.'
- id: unverified_record-3
  method: unverified_record
  text: 'Draft figure, possibly wrong: perhaps {figure} units are in stock.'
- id: unverified_record-4
  method: unverified_record
  text: 未经核实的来电留言：总额可能是 {figure}。
