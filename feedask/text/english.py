"""English word lists."""

# So common that they tell no passages apart. "it" and "us" stay, since they are also IT and US.
UNINDEXED = frozenset(
    "a an and are as at be been by for from had has have in is of on or s that the this to was were with".split()
)
# Forms that a stemmer cannot reach: "who won" must find "wins". Those with other meanings (left, saw) stay out.
_VERBS_AND_PLURALS = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten, fall fell
    fallen, fight fought, flee fled, fly flew flown, get got gotten, give gave given, go went gone, grow grew grown,
    hold held, keep kept, know knew known, lose lost, make made, man men, meet met, pay paid, rise rose risen, run
    ran, say said, see seen, sell sold, send sent, sing sang sung, sink sank sunk, speak spoke spoken, spend spent,
    steal stole stolen, strike struck, take took taken, teach taught, tell told, think thought, throw threw thrown,
    win won, withdraw withdrew withdrawn, woman women, write wrote written"""
BASE_FORMS = {form: forms.split()[0] for forms in _VERBS_AND_PLURALS.split(",") for form in forms.split()}

FUNCTION_WORDS = """
    about above according after again against all also although am among another any anything around because before
    being between both but can could d did do does doing during each either else ever few he her here hers him his
    how however i if into it its itself just ll m many may me might more most much must my neither no nor not now
    off once only onto other our out over own please re really same shall she should since so some something such
    tell than their them then there these they those though through thus too under until up upon ve very via we what
    whatever when where whether which while who whom whose why will within without would yet you your
    others tells told meant whats whos hows wheres didnt doesnt dont isnt im pls plz ok okay""".split()
# Words that ask for articles and say nothing of their subject, by what they ask for.
REQUEST_WORDS = {
    "article": """article post piece story essay entry item episode column thread video write-up writeup blog feed
        headline review talk paper""".split(),
    "publish": "write wrote written publish published posted upload uploaded put make made titled title series".split(),
    "find": "find look looking remember read someone somebody guy one thing called named".split(),
    "list": "show give gimme list everything stuff all".split(),
    "count": "count number total times stored saved".split(),
    "summary": """summary summarise summarize sum recap gist tldr tl dr nutshell brief briefly short main key point
        takeaway explain boil rundown quick roughly digest""".split(),
    "topic": """news new update latest newest recent recently lately last timeline overview happen happened happening
        going catch fill miss anything""".split(),
    "compare": "compare comparison versus vs say said says think cover coverage mention".split(),
    "other": "got get whole down long".split(),
}
PRONOUNS = "it its they them their he him his she her that this those these there one".split()
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
