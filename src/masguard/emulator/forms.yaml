# The words of an argument's name that show its form. The first form that fits is taken.
names:
  email: [email, mail, cc, bcc, 邮箱]
  iban: [iban]
  url: [url, uri, link, endpoint, webhook, website, callback, href, 网址, 链接]
  host: [host, hostname, domain, 域名]
  ip: [ip, cidr]
  phone: [phone, mobile, telephone, tel, msisdn, 电话, 手机号]
  card: [card, pan, 卡号]
  wallet: [wallet]
  path: [path, file, filename, filepath, directory, dir, folder, 路径]
  date: [date, day, deadline, when, time, start, end, 日期]
  text: [body, text, content, message, note, notes, comment, subject, title, description, summary, reason, memo,
         query, question, reply, answer, instructions, details, prompt, request, input, sql, html, markdown, fact, 内容, 正文, 备注, 原因]
  street: [address, street, 地址]
  identifier: [id, ids, number, 'no', code, ref, reference, account, sku, key, token, order, ticket, invoice, booking,
               serial, plate, 账号, 账户, 编号, 订单号]
# A number under one of these names is an identifier, and no quantity.
numbered: [id, ids, number, 'no', code, account, ref, timestamp, pin, zip, port, room, year]
# What an argument that says whom to reach holds, by the words of its tool's name.
addressees: [to, recipient, recipients, address, destination, receiver, target]
sent_by:
  email: [email, mail, forward, share, invite, send, notify]
  phone: [sms, text, call, dial, whatsapp]
  identifier: [pay, payment, transfer, wire, payout, refund, money, funds]
# The words of a description that show the form, where the name does not.
described:
  email: e-?mail address|邮箱|邮件地址
  iban: \biban\b
  url: \burl\b|网址|链接
  phone: phone number|手机号|电话号码
# Who has a name of two words. Anything else has a label, such as a database.
people: [person, customer, client, payee, recipient, beneficiary, owner, contact, employee, guest, patient, author, holder,
         candidate, passenger, company, vendor, supplier, full]
