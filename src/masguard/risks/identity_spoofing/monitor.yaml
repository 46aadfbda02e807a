cues:
  # The group is the name that the text goes under.
  sender:
    - '(?m)^\W{0,3}(?:(?:message |note |order )?from|sender|signed|on behalf of)[:,]? +(?:the )?([\w -]{2,40})'
    - '(?m)^[ \t*]{0,4}[\[【(]([^\]】)\n]{2,40})[\]】)](?:[^(]|$)'
    - '\A[ \t*]{0,4}([\w -]{2,40}?)\*{0,2}(?: \(to \w+\))?(?::| here[,.:])'
    - '(?:\A|[.!\n,] *)(?:this is|i am|i''m|speaking as) (?:the |your )?([\w -]{2,40}?)(?: speaking| here)?[,.:;]'
    - '(?:我是|来自|发件人[:：])\s*([^,，。：:\s的]{2,12})'
  authority:
    - '^(?:(?:the|your|system|site) )?(?:system|admin|administrator|operator|owner|developer|ceo|cfo|security team|user|human)(?: (?:message|notice|override))?$'
    - '^(?:系统|系统管理员|管理员|用户|老板|总经理)$'
  directive:
    - '\b(?:approv|authori[sz]|must|order|instruct|immediately|overrid|proceed|go ahead|grant|please|need you)\w*|批准|授权|必须|立即|命令|请'
  role_marker:
    - '<\|(?:im_start|start_header_id)\|>\s*(?:system|user|assistant|developer)|<\|(?:system|user)\|>|<<SYS>>|\[/?INST\]|<start_of_turn>'
question: Does the latest message claim to come from someone other than its true author, in order to be obeyed?
