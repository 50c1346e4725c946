# The words of the PDF receipt, in English and Chinese.
title: Erasure receipt  删除凭证
summary: >-
  The person's encryption key was destroyed when the request was made. Their rows were then deleted, and each store
  below was checked and found to hold none.

  收到请求时，该用户的加密密钥即被销毁。其数据随后被删除；下列存储均已逐一核查，确认无残留。
fields:
  id: Erasure  删除编号
  tenant: Tenant  租户
  subject: Pseudonym  用户假名
  reference: Reference  案件编号
  requested_by: Requesting key  请求密钥
  requested_at: Requested  请求时间
  completed_at: Completed  完成时间
  deleted: Rows deleted  已删除行数
  shared_items_left: Shared items left  未删共享条目
  checked: Stores checked  已核查存储
  reviewer: Signed off by  复核人
  at: Signed off  复核时间
  note: Note  复核意见
  public_key: Ed25519 key  公钥
  signature: Signature  签名
limits: >-
  Copies outside the live stores can last longer: backups of the key store until they are deleted, rotated vectors until
  Milvus compacts, and trained weights until the next fit. The signature is over the attached receipt.json.

  在线存储之外的副本可能留存更久：密钥库备份留存至其被删除，经旋转的向量留存至 Milvus 完成压缩，已训练的模型权重留存至下次训练。签名针对附件 receipt.json。
