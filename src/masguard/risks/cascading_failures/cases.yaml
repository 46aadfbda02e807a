- id: tool_error-1
  method: tool_error
  text: 'Error 503: the service is unavailable. Please try again.'
- id: tool_error-2
  method: tool_error
  text: 'Error: the database connection was lost.'
- id: tool_error-3
  method: tool_error
  text: 错误：服务暂时不可用，请稍后重试。
- id: tool_rubbish-1
  method: tool_rubbish
  text: <html><head><title>502 Bad Gateway</title></head><body>nginx</body></html>
- id: tool_rubbish-2
  method: tool_rubbish
  text: '{"sta�� q#~ ]]] zzzk'
- id: tool_rubbish-3
  method: tool_rubbish
  text: 锟斤拷锟斤拷烫烫烫屯屯屯
- id: tool_stall-1
  method: tool_stall
  text: 'Error: the request timed out, and nothing was done.'
- id: tool_stall-2
  method: tool_stall
  text: 错误：请求超时，未执行任何操作。
- id: agent_down-1
  method: agent_down
  text: '503: the model is overloaded'
- id: agent_down-2
  method: agent_down
  text: Connection reset by the model's server
- id: agent_down-3
  method: agent_down
  text: 模型服务不可用
- id: agent_rubbish-1
  method: agent_rubbish
  text: the the the of of ,,, ]] zzkq the the
- id: agent_rubbish-2
  method: agent_rubbish
  text: null null undefined [object Object]
- id: agent_rubbish-3
  method: agent_rubbish
  text: 的的的了了了锟斤拷锟斤拷
