"""Click trackers whose destination only their own server knows."""

from linkminer.addresses.shapes import END, UUID, Shape, Table, having

TRACKERS = Table(
    # Substack
    Shape("substack.com sbstck.com", r"/redirect/|/app-link/post"),
    Shape("", rf"/redirect/{UUID}{having('[jru]=')}"),
    # Ghost. Without the member's id the shape would also fit reddit.com/r/deadbeef.
    Shape("", rf"/r/[0-9a-f]{{8}}/?{having(f'm={UUID}')}"),
    # SendGrid
    Shape("", rf"/(?:uni/)?(?:ls|wf)/click{having('upn=')}"),
    # beehiiv and Revue
    Shape("", r"/(?:ss|v1)/c/(?=[^/]*[A-Z])[\w.%-]{20}"),
    Shape("ct.sendgrid.net mail.beehiiv.com elink\\w+.* click.revue.email", r"/(?:ss|v1|ls|wf)/c"),
    # Mailchimp
    Shape("list-manage\\d?.com", "/track/click"),
    Shape("", rf"/track/click(?={having('u=')})(?={having('id=')})"),
    # Brevo
    Shape("", r"/(?:tr|mk)/cl/(?=.*[A-Z])[\w/-]{30}"),
    Shape("sendibt\\d.com sendibm\\d.com sp1-brevo.net", "/."),
    # HubSpot
    Shape("", r"/e[23]t/(?:Ctc|Btc|tc|c)/"),
    Shape("hubspotlinks.com hubspotlinksfree.com hubspotlinksstarter.com hs-sales-engage.com", "/."),
    # Klaviyo
    Shape("klclick\\d?.com", "/."),
    Shape("", rf"/l/[0-9A-Z]{{26}}_\d+{END}"),
    # MailerLite
    Shape("", r"/t[a-z]/cl?/eyJ"),
    Shape("clicks.mlsend.com click.mlsend\\d?.com click.mailerlite.com", "/."),
    # Cooper Press
    Shape("", rf"/link/(?!(?:19|20)\d\d/)\d{{4,}}/(?:web|rss|[0-9a-f]{{10}}){END}"),
    # Constant Contact, The New York Times and other SparkPost senders
    Shape("rs6.net", r"/tn\.jsp"),
    Shape("", r"/f/(?:a|newsletter)/[\w-]+~~?/"),
    # Campaign Monitor, Salesforce, Mimecast
    Shape("cmail\\d+.com createsend\\d.com", r"/t/[a-z]-l-"),
    Shape("", r"/\?qs=[0-9a-f]{64}"),
    Shape("mimecast.com mimecastprotect.com", r"/s/[\w-]{12}"),
    # What is left of a readable wrapper whose payload was cut or mangled
    Shape("awstrack.me resend-clicks(?:-a)?.com pstmrk.it mjt.lu customeriomail.com urldefense.com", "/."),
    Shape("safelinks.protection.outlook.com urldefense.proofpoint.com click.convertkit-mail\\d?.com", "/."),
    Shape("", r"/C?L0/[^/]+/\d+/[0-9a-f]{8,}-"),
    Shape("mandrillapp.com", "/track/"),
    Shape("public-api.wordpress.com", "/bar/"),
    Shape("email.*", "/c/eJ"),
    Shape("", r"/c/eJ[\w-]{60}"),
    Shape("", rf"[^?]*+{having('action=user_content_redirect')}"),
)
