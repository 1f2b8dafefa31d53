import pytest

SENTENCES = {
    "de": """
        Keine {Schuppung}, aber eine <Rötung>.
        Ich sehe keine deutliche {Schuppung} oder {Kruste}.
        Kein {Fieber}, {Husten} oder {Auswurf}.
        Eine <Plaque> ohne {Schuppung}.
        Weder {Fieber} noch {Husten}.
        Kein Hinweis auf ein {Melanom}.
        Keine Anzeichen einer {Infektion}.
        Das ist kein {Melanom}, sondern ein <Nävus>.
        Es ist nicht {gerötet}.
        Es {juckt} nicht.
        Das sieht nicht nach {Psoriasis} aus.
        {Schuppung} ist nicht vorhanden.
        {Schuppung} sehe ich nicht.
        {Fieber} und {Husten} werden verneint.
        Ein {Melanom} wurde ausgeschlossen.
        Der {Juckreiz} ist abgeklungen.
        {Juckreiz}: nein. <Schuppung>: ja.
        {Juckreiz} (-), <Schuppung> (+).
        Keine Beschwerden wie z. B. {Fieber}.
        Kein {Fieber} bzw. {Husten}.
        Kein {Fieber}. <Husten> seit gestern.
        Kein {Fieber}, <Husten> besteht weiter.
        Keine {Schmerzen} am <Arm>.
        Ein <Melanom> ist nicht ausgeschlossen.
        Ein <Melanom> kann nicht ausgeschlossen werden.
        Ein <Melanom> muss ausgeschlossen werden.
        Ich kann ein <Melanom> nicht ausschließen.
        Keine Besserung der <Rötung>.
        Nicht nur <Schuppung>, auch <Kruste>.
        Mit oder ohne <Schuppung>.
        Nein, <Psoriasis>.
    """,
    "es": """
        No hay {escamas}, pero sí <eritema>.
        No veo {escamas} ni {costras}.
        Una <placa> sin {escamas}.
        Niega {fiebre}, {tos} y {dolor}.
        No presenta signos de {infección}.
        No se observan {úlceras}.
        No es un {melanoma}, sino un <nevus>.
        No {pica}.
        No tiene {fiebre} y tiene <tos>.
        Se descarta {melanoma}.
        El {melanoma} fue descartado.
        La {fiebre} ha desaparecido.
        {Picor}: no. <Escamas>: sí.
        No hay {dolor} en el <brazo>.
        No se puede descartar un <melanoma>.
        No se descarta <melanoma>.
        El <melanoma> no está descartado.
        Sin embargo hay <escamas>.
        Sin duda <psoriasis>.
        Sin mejoría del <eritema>.
        No solo <escamas>.
        Creo que no. <Psoriasis>.
        No, <psoriasis>.
    """,
    "nl": """
        Geen {schilfering}, maar wel <roodheid>.
        Ik zie geen {schilfers} of {korsten}.
        Een <plek> zonder {schilfering}.
        Geen {koorts}, {hoest} of {pijn}.
        Geen aanwijzingen voor een {melanoom}.
        Het is niet {rood}.
        Het {jeukt} niet.
        Het lijkt niet op {psoriasis}.
        {Schilfering} is niet aanwezig.
        Een {melanoom} is uitgesloten.
        {Jeuk}: nee. <Schilfering>: ja.
        Geen {pijn} aan de hand. <Jeuk> sinds gisteren.
        Een <melanoom> is niet uitgesloten.
        Een <melanoom> kan niet worden uitgesloten.
        Geen verbetering van de <roodheid>.
        Niet alleen <schilfering>.
        Nee, <psoriasis>.
    """,
    "fr": """
        Pas de {squames}, mais un <érythème>.
        Il n'y a pas d'{érythème} ni de {croûtes}.
        Je ne vois pas de {squames} ou de {croûtes}.
        Une <plaque> sans {squames}.
        Aucun signe d'{infection}.
        Absence de {fièvre}, de {toux} et de {douleur}.
        Ce n'est pas un {mélanome}.
        Ça ne {gratte} pas.
        Il n'a plus de {fièvre}.
        Il y a plus de <squames>.
        Le {mélanome} est exclu.
        La {fièvre} a disparu.
        {Prurit} : non. <Squames> : oui.
        Pas de {douleur} au <bras>.
        On ne peut pas exclure un <mélanome>.
        Un <mélanome> n'est pas exclu.
        Cela n'exclut pas un <mélanome>.
        Sans doute un <psoriasis>.
        Pas d'amélioration de l'<érythème>.
        Non, <psoriasis>.
    """,
}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (code, line.strip())
        for code, lines in SENTENCES.items()
        for line in lines.strip().split("\n")
    ],
)
def test_a_denial_in_another_language_reaches_what_is_marked(check_denials, language, text):
    check_denials(text, language)
