"""Invented lists in many languages, where headings, fields, courses and jobs are styled like the names."""

from random import Random
from typing import NamedTuple

from tools.made_up import Label


class Country(NamedTuple):
    """Each field is a list of texts, parted by commas. `forms` write a name with its titles, parted by bars."""

    page: str
    given: str
    surnames: str
    ranks: str
    headings: str
    subjects: str
    forms: str = "{}"


COUNTRIES = [
    Country(
        "Faculty",
        "Nora,Tomas,Imogen,Oluwaseun,Thandiwe,Kaveh,Ngozi,Owen,Hope,Anucha",
        "Whitlock,Okafor,Quillfeldt,Baker,Stone,Nkemelu,Fenwick,O’Rourke,Castle,Wells,Thistle,Waters",
        "Professor,Associate Professor,Lecturer",
        "Studio Practice,Woodwinds Area,Ancient World,Inorganic Section,Sacred Texts,Keyboard Instruments",
        "Renaissance Art,Baroque Opera,Creative Writing,Marine Mammals,Labour Law,Organic Synthesis,Gender Studies",
        "{}|Dr. {}|{}, PhD|{} MD MPH|Curator {}",
    ),
    Country(
        "Corpo Docente",
        "Iara,Otávio,Helena,Rogério,Cláudia,Jandira,Ubiratan,Vitória",
        "Arruda,Tavares Pimenta,Nóbrega dos Reis,Lacerda Filho,Meireles,Pinheiro,Coelho,Leite Júnior",
        "Professor Titular,Professor Adjunto,Professor Associado",
        "Docentes Permanentes,Quadro Efetivo,Área Básica,Núcleo Estruturante,Ciências Exatas",
        "Redes Complexas,Direito Penal,Saúde Coletiva,Ensino Fundamental,Física Teórica,Álgebra Linear",
        "{}|Prof. Dr. {}|{}, Dr.",
    ),
    Country(
        "Profesorado",
        "Inés,Rafael,Ximena,Gonzalo,Amparo,Iñaki,Consuelo,Eloy",
        "Brualla,Salas Rueda,de la Fuente,Cordero Prieto,Etxeberria,Calvo Redondo,Villagrasa,Bravo",
        "Profesor Titular,Catedrático,Profesor Ayudante Doctor",
        "Planta Académica,Jornada Completa,Cuerpo Académico,Sección Norte,Ciencias Básicas",
        "Derecho Romano,Historia Antigua,Química Orgánica,Lengua Española,Bellas Artes,Salud Pública",
        "{}|Dr. {}|Mtro. {}",
    ),
    Country(
        "Professuren",
        "Hedwig,Lorenz,Gernot,Ilse,Jörg,Katrin,Wiebke,Ansgar",
        "Traunfeld,Aigenbauer,Pichlmayr,Rabensteiner,Buchbinder,Vogel,von Rabenau,Schnabel",
        "Professor,Juniorprofessor,Universitätsprofessor",
        "Weitere Hochschullehrer,Zentrale Einrichtungen,Angewandte Fächer,Aktuelle Besetzung",
        "Neuere Geschichte,Öffentliches Recht,Verteilte Systeme,Organische Chemie,Klassische Archäologie",
        "{}|Prof. Dr. {}|Univ.-Prof. Dipl.-Ing. Dr. techn. {}",
    ),
    Country(
        "Enseignants-chercheurs",
        "Maëlle,Thibault,Aurélien,Solène,Gaspard,Ombeline,Yves",
        "LE GOFFRE,Marchandeau,Petit,DE LA ROCHE,Boulanger,Quéméner,Rivière,d’Aubrac",
        "Professeur,Maître de conférences",
        "Membres Permanents,Pôle Vivant,Axe Transversal,Sciences Humaines",
        "Droit Privé,Lettres Modernes,Chimie Verte,Génie Civil,Histoire Médiévale",
    ),
    Country(
        "Docenti",
        "Ottavia,Gualtiero,Ilaria,Fulvio,Marzia,Ettore,Nives",
        "Marchetti,Scacchi,Dalla Riva,Bellandi,Mezzanotte,D'Arrigo,Tagliabue,Forte",
        "Professore Ordinario,Professore Associato,Ricercatore",
        "Corpo Accademico,Sezione Clinica,Area Giuridica,Scienze Umane",
        "Diritto Privato,Storia Moderna,Analisi Numerica,Chimica Fisica,Lingua Inglese",
        "{}|Prof. {}|Dott. {}",
    ),
    Country(
        "Akademik Kadro",
        "Selin,Emre,Ayşe Nur,Barış,Deniz,Umut,Gökçe,Özgür",
        "KARAYEL,Tunçbilek,GÖKDERE,Ilgazlı,Özbudak,Yanardağ,Çınarlı,Güneş",
        "Profesör,Doçent",
        "Temel Bilimler,Bölüm Yönetimi,Yabancı Diller,Sosyal Bilimler",
        "Yapay Zeka,Kamu Hukuku,Genel Fizik,Eski Çağ Tarihi,Halk Sağlığı",
        "Prof. Dr. {}|Doç. Dr. {}|Dr. Öğr. Üyesi {}",
    ),
    Country(
        "Dosen",
        "Ratna,Bagus,Dwi,Teguh,Indah,Wahyu,Fajar,Sutarno,Wardoyo,Suprihatin",
        "Wardani,Purnama,Lestari,Simanjuntak,Kurniadi,Sentosa,,",
        "Lektor,Lektor Kepala,Guru Besar",
        "Tenaga Pengajar,Bidang Keahlian,Kelompok Keilmuan,Struktur Organisasi",
        "Sistem Informasi,Hukum Pidana,Teknik Sipil,Basis Data,Kesehatan Masyarakat",
        "{}, S.Kom., M.Kom.|Dr. Ir. {}, M.T.|{}, S.Pd., M.Pd.",
    ),
    Country(
        "Pracownicy naukowi",
        "Bartłomiej,Zofia,Wojciech,Halina,Przemysław,Jagoda,Věra",
        "Wrzosek,Kowalczyk,Zając,Šafránková,Niedźwiecki,Sroka,Trzebiatowski",
        "profesor,adiunkt,profesor uczelni",
        "Kadra Naukowa,Skład Osobowy,Nauki Ścisłe,Zespół Badawczy",
        "Prawo Karne,Sztuczna Inteligencja,Historia Sztuki,Fizyka Jądrowa",
        "dr {}|prof. dr hab. inż. {}|doc. Ing. {}, Ph.D.",
    ),
    Country(
        "Преподаватели",
        "Игорь,Вера,Аркадий,Любовь,Тимур,Зоя",
        "Ветлугин,Мороз,Заболотных,Кравец,Шестопал,Белых",
        "профессор,доцент,старший преподаватель",
        "Основной Состав,Учебная Работа,Общие Сведения,Точные Науки",
        "Высшая Математика,Уголовное Право,Русский Язык,Теория Игр",
    ),
    Country(
        "师资队伍",
        "知远,若溪,明川,叙白,清和,闻笙,砚,澈,文华,建设,原,速,向",
        "林,沈,顾,唐,贺,陆,高,方,农,经",
        "教授,副教授,讲师",
        "长任,常聘,金工,经济史,农药学,古代史,方法论,文艺学,高分子,计量",
        "金融学,水文学,国际法,宗教学,马哲,明清史,高能物理,世界史,林学,党史",
    ),
]
CARDS = [
    "<{tag}>{name}</{tag}><p>{rank}<br>{email}</p>",
    "<div><{tag}><a href='{link}'>{name}</a></{tag}><p>{rank}</p><p>{subject}</p></div>",
    "<div><{tag}>{name}</{tag}><{tag}>{subject}</{tag}><p>{rank}</p></div>",
    "<p>{name}</p><p>{rank}</p><p>{subject}</p><p>{email}</p>",
    "<{tag}><a href='{link}'>{name}</a></{tag}>",
    "<{tag}>{name}</{tag}>",
]


def list_with_decoys(seed: int) -> tuple[str, list[Label]]:
    """Return a page whose sections are headed in the style of its names, and a label for each person."""
    dice = Random(seed)
    country, card, tag = dice.choice(COUNTRIES), dice.choice(CARDS), dice.choice(["h3", "h4", "p", "div"])

    def any_of(texts: str) -> str:
        return dice.choice(texts.split(","))

    is_chinese = country is COUNTRIES[-1]
    pairs = ((any_of(country.given), any_of(country.surnames)) for _ in range(dice.randint(6, 20)))
    names = list(dict.fromkeys(last + first if is_chinese else f"{first} {last}".strip() for first, last in pairs))
    headings, content, people = dice.sample(country.headings.split(","), 4), "", []
    for number, name in enumerate(names):
        content += f"<{tag}>{headings.pop()}</{tag}>" if number % 6 == 0 else ""
        link, email = f"/people/{number}.htm", f"u{number}@example.edu"
        shown = dice.choice(country.forms.split("|")).format(name)
        rank, subject = any_of(country.ranks), any_of(country.subjects)
        content += card.format(tag=tag, name=shown, link=link, email=email, rank=rank, subject=subject)
        people.append(Label(name=name, role="faculty", email=email if "{email}" in card else None))
    if "{link}" in card and not is_chinese:  # the first person again, with a letter too many
        content += card.format(tag=tag, name=f"{names[0]}e", link="/people/0.htm", rank=rank, subject=subject)
    return f"<meta charset=utf-8><title>{country.page}</title><main><h1>{country.page}</h1>{content}</main>", people
