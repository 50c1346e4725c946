# Words after which a second request may begin inside one message. A trained head then decides whether it does.
after_a_pause: [and, then, also, plus, next, secondly, separately, besides, afterwards, btw, oh and, one more thing,
  another thing, 再, 还有, 还要, 还想, 接着, 之后, 同时, 以及, 并且, 其次, 对了, 此外, 也帮我]
anywhere: [and then, and also, after that, by the way, as well as, 然后再, 然后, 另外再, 另外, 顺便]
