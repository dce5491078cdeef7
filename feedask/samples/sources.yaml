# The demo's feeds. Every place, product and person in them is fiction.
sources:
  - path: feeds/gazette.xml
    tags: [news]
  - path: feeds/dispatch.xml
    tags: [news]
  - path: feeds/zorbit.xml
    tags: [tech]
  - path: feeds/orrery.xml
    tags: [science]
  - path: feeds/gadgets.xml
    tags: [tech]
  - path: feeds/yunting.xml
    tags: [news]
  - path: feeds/qingwu.xml
    tags: [tech]
  - path: feeds/shanhai.xml
    tags: [life]
