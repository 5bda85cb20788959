"""Addresses that run the newsletter instead of citing a page: unsubscribe, preferences, sign-in, share, web view."""

from linkminer.addresses.parameters import EVERYWHERE
from linkminer.addresses.shapes import END, Shape, Table, having

_LEAVE = r"(?i:un-?subscribe|unsub|opt[-_]?out)(?:\.php|\.aspx?|\.html?)?"
_SETTINGS = (
    r"(?:(?:e?mail|manage|subscription|update)[-_]?)?preferences?(?:[-_]cent(?:er|re))?|manage[-_]subscriptions?"
)
_MAILING = r"(?:e?mails?|newsletters?|mailing|lists?|subscriptions?|subscribers?|members?|account|u|e)"
_SIGN_IN = r"(?i:log-?in|sign[-_]?in|log-?out|sign[-_]?out|wp-login)(?:\.php|\.aspx?)?"
# What makes `/anything/unsubscribe` one reader's own address, and not a page about the subject.
_TOKEN = r"/(?=[\w=.%@-]*[\d@%])(?![a-z\d]+(?:-[a-z]+){2})[\w=.%@-]{12}"
_NOT_TRACKING = f"(?!(?:{'|'.join(sorted(EVERYWHERE - {'mkt_tok'}))}|ref|v|version)=)"
_READERS_PARAMETER = rf"(?:e|email|u|id|uid|token|key|hash)=|{_NOT_TRACKING}[^&=]+=(?=[^&]*[\d@])[^&]{{8}}"
_PERSONAL = rf"(?:{_TOKEN}|/?{having(_READERS_PARAMETER)})"
_NO_PLATFORM = "(?!substack.com|github.io|medium.com|wordpress.com)*.*"

HOUSEKEEPING = Table(
    # Unsubscribing and preferences
    Shape(f"(?:unsubscribe|preferences|unsub|optout).{_NO_PLATFORM} manage.kmail-lists.com subscribe.wordpress.com"),
    Shape("a.tldrnewsletter.com actions.tldrnewsletter.com"),
    Shape("", rf"/(?:{_MAILING}/){{0,2}}{_LEAVE}(?:{END}|/\d+{END})"),
    Shape("", rf"/(?:{_MAILING}/){{1,2}}(?:{_SETTINGS}){END}|/(?:e?mail|subscription)[-_]?preferences{END}"),
    Shape("", rf"[^?]*/(?=[uUoOpems])(?:{_LEAVE}|{_SETTINGS}){_PERSONAL}"),
    Shape("", rf"[^?]*+{having('(?:action|do|mode|p)=(?:unsubscribe|unsub|opt-?out)(?:&|$)')}"),
    Shape("", rf"/asm/(?:unsubscribe/?|preferences/?)?{having('(?:data|user_id)=')}|/wf/unsubscribe|/tr/un/\w"),
    Shape("", r"/action/disable_email|/hs/(?:manage-preferences|preferences-center)/|/u/eJ[\w-]{30}"),
    Shape("list-manage\\d?.com", r"/(?:unsubscribe|profile|vcard|about)"),
    Shape("constantcontact.com", rf"/do{having('p=(?:un|oo)')}"),
    Shape("cmail\\d+.com createsend\\d.com", r"/t/[a-z]-[ue]-"),
    Shape("beehiiv.com", r"/subscribe/[^/]+/(?:manage|preferences)"),
    Shape("substack.com", rf"/(?:subscribe|signup|account|settings|leaderboard){END}|/app-link/(?!post)"),
    Shape("", rf"/(?:subscribe|signup|account)/?{having('(?:token|next|simple)=')}"),
    # Signing in
    Shape("", rf"/(?:(?:accounts?|auth|users?|members?|m)/)?{_SIGN_IN}{END}|/members/?{having('token=')}"),
    Shape("accounts.google.com login.microsoftonline.com login.live.com"),
    # Sharing
    Shape("twitter.com x.com", rf"/(?:share|intent/(?:tweet|post|retweet|like)){END}|/home{having('status=')}"),
    Shape("facebook.com", rf"/(?:sharer|sharer/sharer|share)(?:\.php)?{END}|/dialog/(?:share|feed|send)"),
    Shape("linkedin.com", r"/(?:shareArticle|sharing/share-offsite|cws/share)"),
    Shape("whatsapp.com wa.me", r"/(?:send/?)?\?(?:phone=&)?text="),
    Shape("bsky.app threads.net threads.com", r"/intent/"),
    Shape("t.me telegram.me", r"/share[/?]"),
    Shape("reddit.com", rf"/submit{END}"),
    Shape("news.ycombinator.com", "/submitlink"),
    Shape("pinterest.com", "/pin/create/"),
    Shape("getpocket.com", rf"/(?:save|edit){END}"),
    Shape("tumblr.com", r"/widgets/share|/share/link"),
    Shape("forward-to-friend\\d?.com forwardtomyfriend.com"),
    Shape("substack.com", rf"[^?]*{having('action=(?:share|restack)|submitLike=')}"),
    # Viewing in a browser
    Shape("", rf"/(?:web[-_]?version|view[-_]?in[-_]?browser|view[-_]online)(?:{END}|{_TOKEN})"),
    Shape("view.*.*", r"/\?qs="),
)
